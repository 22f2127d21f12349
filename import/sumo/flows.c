// When vehicles depart: one at its `depart`, or those of a flow, evenly spaced or at random.
#include "sumo/demand.h"
#include "text/number.h"

#define DAY 86400.0 // seconds: how long a flow without an end runs

typedef struct Flow {
    double end, count;
    double period; // seconds; 0 for a random flow
    double chance; // of a vehicle in each second
    double rate;   // vehicles a second, at any moment
} Flow;

static nfk_status add_departure(Sumo *sumo, const Element *element, Departure departure) {
    if (departure.time < sumo->begin) return NFK_OK;
    departure.serial = (uint32_t)sumo->departures.count;
    if (departure.serial == NFK_MAX_VEHICLES)
        return FAIL_AT(element->source, element->line, NFK_LIMIT, "more vehicles than the limit of %d",
                       NFK_MAX_VEHICLES);
    return list_append(&sumo->departures, &departure, 1, sizeof departure) ? NFK_OK : FAIL_NO_MEMORY(element->source);
}

// The natural logarithm of a number above 0, with the same bits under every C library.
static double logarithm(double number) {
    int exponent;
    double mantissa = frexp(number, &exponent), ratio = (mantissa - 1) / (mantissa + 1), sum = 0;
    for (int power = 33; power > 0; power -= 2) sum = sum * ratio * ratio + 1.0 / power;
    return exponent * 0.6931471805599453 + 2 * ratio * sum;
}

// Seconds from one vehicle of a random flow to the next. A chance in each second gives whole seconds, from 1 up.
static double random_gap(Sumo *sumo, const Flow *flow) {
    double drawn = logarithm(1 - nf_sumo_random(sumo));
    if (flow->rate > 0) return fabs(drawn) / flow->rate;
    return flow->chance < 1 ? 1 + floor(fabs(drawn / logarithm(1 - flow->chance))) : 1;
}

static nfk_status read_spacing(const Element *element, Flow *flow) {
    double hourly = 0;
    const char *period = nf_xml_get(element, "period");
    TRY(nf_xml_number(element, "number", 0, NFK_MAX_VEHICLES, &flow->count));
    TRY(nf_xml_number(element, nf_xml_get(element, "perHour") ? "perHour" : "vehsPerHour", 1e-6, 1e9, &hourly));
    TRY(nf_xml_number(element, "probability", 1e-9, 1, &flow->chance));
    if (period && strncmp(period, "exp(", 4) == 0) {
        Text rate = {period + 4, strlen(period + 4)};
        if (!nf_number_take(&rate, &flow->rate) || flow->rate < 1e-12)
            return FAIL_ELEMENT(element, "period must be a time, or exp(rate)");
    } else {
        TRY(nf_xml_time(element, "period", 1e-3, &flow->period));
    }
    if (hourly > 0) flow->period = 3600 / hourly;
    if (flow->period + flow->chance + flow->rate == 0 && isinf(flow->count))
        return FAIL_ELEMENT(element, "a flow needs number, period, vehsPerHour or probability");
    return NFK_OK;
}

// A flow that has a number and a spacing runs until all have left.
static nfk_status read_flow(Sumo *sumo, const Element *element, Order *order, Interval interval) {
    Flow flow = {.end = interval.end, .count = INFINITY};
    TRY(nf_xml_time(element, "end", order->begin, &flow.end));
    TRY(read_spacing(element, &flow));
    bool is_random = flow.chance + flow.rate > 0, is_spaced = is_random || flow.period > 0;
    if (isnan(flow.end)) flow.end = is_spaced && !isinf(flow.count) ? SUMO_SECONDS : order->begin + DAY;
    double span = fmax(flow.end - order->begin, 0);
    if (!is_spaced) flow.period = span / fmax(flow.count, 1);
    if (is_spaced &&
        fmin(flow.count, is_random ? span * (flow.chance + flow.rate) : span / flow.period) > NFK_MAX_VEHICLES) {
        return FAIL_AT(element->source, element->line, NFK_LIMIT, "the flow has more vehicles than the limit of %d",
                       NFK_MAX_VEHICLES);
    }
    Departure departure = {order, .time = order->begin - (flow.rate == 0)};
    for (; departure.index < flow.count; departure.index++) {
        departure.time =
            is_random ? departure.time + random_gap(sumo, &flow) : order->begin + departure.index * flow.period;
        if (is_spaced && departure.time >= flow.end - 1e-6) break;
        TRY(add_departure(sumo, element, departure));
    }
    return NFK_OK;
}

nfk_status nf_sumo_read_departures(Sumo *sumo, const Element *element, Order *order, Interval interval) {
    const char *key = order->is_flow ? "begin" : "depart", *given;
    if (nf_xml_is(element, key, "triggered") || nf_xml_is(element, key, "containerTriggered") ||
        nf_xml_is(element, key, "split")) {
        nf_sumo_unmodelled(sumo, "triggered departures (those vehicles are left out)");
        return NFK_OK;
    }
    if (!order->is_flow) TRY(nf_xml_require(element, key, &given));
    order->begin = order->is_flow ? interval.begin : sumo->begin;
    if (!nf_xml_is(element, key, "begin") && !nf_xml_is(element, key, "now"))
        TRY(nf_xml_time(element, key, 0, &order->begin));
    if (order->is_flow) return read_flow(sumo, element, order, interval);
    return add_departure(sumo, element, (Departure){order, .time = order->begin});
}
