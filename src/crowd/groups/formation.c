// Lays out a formation's slots: rank after rank from the front, with a band of ranks for each size of member.
#include "base/random.h"
#include "crowd/groups/plan.h"

#define LINE_ASPECT 64    // members in a rank, for each rank of a line
#define LOOSE_SCATTER 0.2 // of a pitch, by which a slot of a loose formation may be out of line
#define ROUNDING 1e-6

typedef struct {
    const GroupSettings *settings;
    double width; // of a full rank
    double front; // of the next rank
    double bulk;
} Ranks;

static uint32_t whole_above(double value) {
    return (uint32_t)max_of(ceil(value - ROUNDING), 1);
}

// The width of a full rank, which is a whole number of pitches of the most numerous band.
static double natural_width(const Plan *plan) {
    const Band *commonest = &plan->bands[0];
    double area = 0;
    double side_by_side = 0;
    for (const Band *band = plan->bands; band < plan->bands + plan->band_count; band++) {
        area += band->range.count * band->pitch * band->pitch;
        side_by_side = max_of(side_by_side, band->range.count * band->pitch);
        if (band->range.count > commonest->range.count) commonest = band;
    }
    double pitch = commonest->pitch;
    uint32_t lines = whole_above(sqrt((double)plan->scratch->recruits.count / LINE_ASPECT));
    switch (plan->group->settings.formation) {
    case NFK_FORMATION_LINE: return pitch * whole_above(side_by_side / lines / pitch);
    case NFK_FORMATION_COLUMN: return pitch * lines;
    case NFK_FORMATION_WEDGE: return HUGE_VAL;
    default: return pitch * whole_above(sqrt(area) / pitch);
    }
}

// Adds as many ranks as it takes to fill `count` slots.
static void add_ranks(Ranks *ranks, const Band *band, Slot *slots, uint32_t count) {
    double closed = closed_pitch(ranks->settings, band->radius);
    while (count > 0) {
        double width = ranks->width;
        if (ranks->settings->formation == NFK_FORMATION_WEDGE) width = min_of(width, band->pitch - ranks->front);
        uint32_t abreast = (uint32_t)clamp(floor(width / band->pitch + ROUNDING), 1, count);
        for (uint32_t i = 0; i < abreast; i++)
            slots[i].offset = narrow((Vec2){ranks->front - band->pitch / 2, (i - (abreast - 1) / 2.0) * band->pitch});
        ranks->front -= band->pitch;
        ranks->bulk = max_of(ranks->bulk, abreast * closed * closed / band->pitch);
        slots += abreast;
        count -= abreast;
    }
}

static Shape measure(const Slot *slots, uint32_t count) {
    Shape shape = {{HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, -HUGE_VAL}, 0};
    for (const Slot *slot = slots; slot < slots + count; slot++) {
        double half = slot->pitch / 2.0;
        shape.along =
            (Interval){min_of(shape.along.low, slot->offset.x - half), max_of(shape.along.high, slot->offset.x + half)};
        shape.across = (Interval){min_of(shape.across.low, slot->offset.z - half),
                                  max_of(shape.across.high, slot->offset.z + half)};
    }
    return shape;
}

static void scatter(Slot *slots, uint32_t count) {
    Random random = {0};
    for (Slot *slot = slots; slot < slots + count; slot++) {
        double reach = LOOSE_SCATTER * slot->pitch;
        slot->offset.x += (float)random_between(&random, -reach, reach);
        slot->offset.z += (float)random_between(&random, -reach, reach);
    }
}

// The game's own slots, which any member may take, and ranks behind them for the members that are left over.
static Shape lay_out_own_slots(const Plan *plan, Ranks *ranks, Slot *slots) {
    uint32_t count = plan->scratch->recruits.count;
    Range own = plan->group->own_slots;
    uint32_t used = own.count < count ? own.count : count;
    for (uint32_t i = 0; i < used; i++) slots[i].offset = plan->step->groups->own_slots.items[own.first + i];
    ranks->front = measure(slots, used).along.low;
    add_ranks(ranks, &plan->bands[0], slots + used, count - used);
    Shape shape = measure(slots, count);
    double closed = closed_pitch(ranks->settings, plan->bands[0].radius);
    shape.bulk = min_of(count * closed * closed / extent_of(shape.along), extent_of(shape.across));
    return shape;
}

Shape nf_plan_formation(const Plan *plan, bool largest_first, Slot *slots) {
    const GroupSettings *settings = &plan->group->settings;
    uint32_t count = plan->scratch->recruits.count;
    Ranks ranks = {settings, .width = settings->width > 0 ? settings->width : natural_width(plan)};
    for (uint32_t band = 0; band < plan->band_count; band++) {
        for (uint32_t i = plan->bands[band].range.first; i < range_end(plan->bands[band].range); i++)
            slots[i] = (Slot){.pitch = (float)plan->bands[band].pitch, .band = (uint8_t)band};
    }
    if (settings->formation == NFK_FORMATION_CUSTOM) return lay_out_own_slots(plan, &ranks, slots);

    for (uint32_t i = 0; i < plan->band_count; i++) {
        const Band *band = &plan->bands[largest_first ? plan->band_count - 1 - i : i];
        add_ranks(&ranks, band, &slots[band->range.first], band->range.count);
    }
    if (settings->formation == NFK_FORMATION_LOOSE) scatter(slots, count);
    Vec2 middle = {0};
    for (uint32_t i = 0; i < count; i++) middle = add(middle, scale(widen(slots[i].offset), 1.0 / count));
    for (uint32_t i = 0; i < count; i++) slots[i].offset = narrow(sub(widen(slots[i].offset), middle));
    Shape shape = measure(slots, count);
    shape.bulk = ranks.bulk;
    return shape;
}
