// The plumbing under every area: sorting, symbols, named fields and parallel loops.
#include <stdatomic.h>
#include <stdio.h>

#include "base/workers.h"
#include "save/container.h"
#include "support.h"

static uint64_t comparisons;

static int compare_words(const void *left, const void *right) {
    comparisons++;
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void sorting_agrees_with_the_c_library_on_any_pattern(void **state) {
    static uint32_t items[3000], expected[3000];
    Random random = {1};
    for (uint32_t count = 0; count < COUNT_OF(items); count += 1 + count / 3) {
        for (int pattern = 0; pattern < 6; pattern++) {
            for (uint32_t i = 0; i < count; i++) {
                uint32_t any = random_below(&random, UINT32_MAX), organ_pipe = i < count / 2 ? i : count - i;
                items[i] = expected[i] = (uint32_t[]){any, any % 3, 7, i, count - i, organ_pipe}[pattern];
            }
            qsort(expected, count, sizeof *items, compare_words);
            nf_sort(items, count, sizeof *items, compare_words);
            assert_memory_equal(items, expected, count * sizeof *items);
        }
    }
}

// McIlroy's adversary (1999) settles the items' values as late as it can, so that every pivot is a bad one.
static struct {
    uint32_t values[4000];
    uint32_t settled, candidate;
} adversary;

static int compare_adversely(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right, *values = adversary.values;
    if (values[a] == NONE && values[b] == NONE) values[a == adversary.candidate ? a : b] = adversary.settled++;
    if (values[a] == NONE || values[b] == NONE) adversary.candidate = values[a] == NONE ? a : b;
    return compare_words(&values[a], &values[b]);
}

static void no_input_makes_sorting_quadratic(void **state) {
    static uint32_t items[COUNT_OF(adversary.values)];
    for (uint32_t i = 0; i < COUNT_OF(items); i++) {
        items[i] = i;
        adversary.values[i] = NONE;
    }
    comparisons = 0;
    nf_sort(items, COUNT_OF(items), sizeof *items, compare_adversely);
    assert_in_range(comparisons, COUNT_OF(items), 6 * 12 * COUNT_OF(items)); // 2^12 is about their number
    for (uint32_t i = 1; i < COUNT_OF(items); i++)
        assert_true(adversary.values[items[i - 1]] <= adversary.values[items[i]]);
}

static void a_counted_symbol_lasts_while_it_is_held_and_its_number_is_never_used_again(void **state) {
    enum { TEXTS = 300 };
    Memory memory = nf_memory_default();
    Symbols symbols = {0};
    Random random = {1};
    nfk_symbol held[TEXTS] = {0}, lasting;
    uint32_t holders[TEXTS] = {0};
    assert_true(nf_symbol_add(&memory, &symbols, "lasting", &lasting));
    for (int change = 0; change < 200 * TEXTS; change++) {
        uint32_t i = random_below(&random, TEXTS);
        char text[16];
        snprintf(text, sizeof text, "text %u", i);
        assert_int_equal(nf_symbol_find(&symbols, text), holders[i] ? held[i] : 0);
        assert_string_equal(nf_symbol_text(&symbols, held[i]), holders[i] ? text : "");
        if (holders[i] > 0 && random_below(&random, 3)) {
            nf_symbol_drop(&symbols, held[i]);
            holders[i]--;
            continue;
        }
        nfk_symbol last = symbols.last, symbol;
        assert_true(nf_symbol_add_held(&memory, &symbols, text, &symbol));
        assert_int_equal(symbol, holders[i] ? held[i] : last + 1);
        if (change % 50 == 0) {
            nf_symbol_take_back(&symbols, symbol, last);
            assert_int_equal(symbols.last, last);
        } else {
            held[i] = symbol;
            holders[i]++;
        }
    }
    nf_symbol_drop(&symbols, lasting);
    assert_string_equal(nf_symbol_text(&symbols, lasting), "lasting");
    assert_in_range(symbols.entries.capacity, 1, 4 * TEXTS);
    nf_symbols_free(&memory, &symbols);
}

// As an earlier release might have written it.
static void write_old_record(Archive *archive, void *unused) {
    uint32_t count = 2;
    nf_begin_section(archive, "TEST");
    nf_begin_list(archive, "items", &count, count);
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        nf_named_text(archive, "retired", (char[]){"gone"});
        nf_named_u8(archive, "narrow", &(uint8_t){200 + i}, UINT8_MAX);
        nf_named_float(archive, "real", &(float){0.25F}, 0, 1);
        nf_named_i32(archive, "signed", &(int32_t){-5}, -9, 9);
    }
    nf_named_u32(archive, "after", &(uint32_t){70000}, UINT32_MAX);
    nf_end_block(archive);
}

static Archive open_old_record(void) {
    static uint8_t bytes[512];
    static Container file;
    assert_ok(nf_container_open(&file, bytes, nf_container_write(bytes, write_old_record, NULL), NULL));
    return nf_container_section(&file, "TEST", NULL);
}

static void fields_may_be_added_dropped_reordered_and_widened(void **state) {
    Archive archive = open_old_record();
    uint32_t after = 0, count = 0, absent_count = 9;
    nf_named_u32(&archive, "after", &after, UINT32_MAX);
    nf_begin_list(&archive, "absent", &absent_count, 9);
    assert_false(nf_next_record(&archive));
    nf_begin_list(&archive, "items", &count, 9);
    for (uint32_t i = 0; nf_next_record(&archive); i++) {
        uint64_t wide = 0;
        int32_t whole = 0;
        double real = 0, added = 1.5;
        nf_named_i32(&archive, "signed", &whole, -100, 100);
        nf_named_double(&archive, "added", &added, 1, 2);
        nf_named_double(&archive, "real", &real, 0, 1);
        nf_named_u64(&archive, "narrow", &wide);
        assert_true(whole == -5 && added == 1.5 && real == 0.25 && wide == 200 + i);
    }
    assert_true(archive.status == NFK_OK && after == 70000 && count == 2 && absent_count == 0 && archive.depth == 1);
}

static void a_field_out_of_range_or_absent_without_a_default_is_refused_by_name(void **state) {
    nfk_error error;
    uint16_t narrow = 3;
    Archive archive = open_old_record();
    nf_named_u16(&archive, "after", &narrow, UINT16_MAX);
    assert_int_equal(nf_section_outcome(&archive, "TEST", &error), NFK_BAD_DATA);
    assert_string_equal(error.message, "the save's TEST section is malformed, in the field \"after\"");
    assert_int_equal(narrow, 3);

    archive = open_old_record();
    nf_named_double(&archive, "needed", &(double){0}, 1, 2);
    assert_string_equal(archive.failed_field, "needed");
}

enum { LOOP_SIZE = 5000, LOOP_GRAIN = 7 };

typedef struct {
    uint8_t visits[LOOP_SIZE];
    atomic_int users[MAX_WORKERS];
    atomic_bool has_clash;
} LoopLog;

// Each index costs 1.
static uint64_t log_range(void *data, uint32_t worker, uint32_t begin, uint32_t end) {
    LoopLog *log = data;
    if (atomic_fetch_add(&log->users[worker], 1) != 0) log->has_clash = true;
    for (uint32_t i = begin; i < end; i++) log->visits[i]++;
    atomic_fetch_sub(&log->users[worker], 1);
    return end - begin;
}

static void workers_never_share_scratch_and_run_every_range_that_the_budget_covers(void **state) {
    for (uint32_t threads = 1; threads <= 2 * MAX_WORKERS; threads *= 2) {
        nfk_pool *pool = nfk_pool_create(threads);
        nfk_tasks tasks = nfk_pool_tasks(pool);
        for (uint32_t budget = 0; budget < 2 * LOOP_SIZE; budget = 3 * budget + 1) {
            LoopLog log = {0};
            nf_parallel_work(&tasks, LOOP_SIZE, LOOP_GRAIN, budget, log_range, &log);
            assert_false(log.has_clash);
            for (uint32_t i = 0; i < LOOP_SIZE; i++)
                assert_in_range(log.visits[i], i < budget, i < budget + (threads + 1) * LOOP_GRAIN);
        }
        nfk_pool_destroy(pool);
    }
}

static uint32_t keep_multiples(void *data, uint32_t begin, uint32_t end, uint32_t *kept) {
    uint32_t count = 0;
    for (uint32_t i = begin; i < end; i++) {
        if (i % *(const uint32_t *)data == 0) kept[count++] = i;
    }
    return count;
}

static void a_parallel_selection_keeps_its_order(void **state) {
    static uint32_t kept[LOOP_SIZE];
    nfk_pool *pool = nfk_pool_create(3);
    nfk_tasks tasks = nfk_pool_tasks(pool);
    for (uint32_t factor = 1; factor < 3 * LOOP_GRAIN; factor++) {
        uint32_t count = nf_parallel_select(&tasks, LOOP_SIZE, LOOP_GRAIN, keep_multiples, &factor, kept);
        assert_int_equal(count, (LOOP_SIZE + factor - 1) / factor);
        for (uint32_t i = 0; i < count; i++) assert_int_equal(kept[i], i * factor);
    }
    nfk_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_agrees_with_the_c_library_on_any_pattern),
        cmocka_unit_test(no_input_makes_sorting_quadratic),
        cmocka_unit_test(a_counted_symbol_lasts_while_it_is_held_and_its_number_is_never_used_again),
        cmocka_unit_test(fields_may_be_added_dropped_reordered_and_widened),
        cmocka_unit_test(a_field_out_of_range_or_absent_without_a_default_is_refused_by_name),
        cmocka_unit_test(workers_never_share_scratch_and_run_every_range_that_the_budget_covers),
        cmocka_unit_test(a_parallel_selection_keeps_its_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
