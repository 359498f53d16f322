/* SPDX-License-Identifier: Apache-2.0 */
#include "qpu.h"

#include <inttypes.h>
#include <string.h>

#include "alu.h"
#include "v3d.h"

#define INSTRUCTION_BYTES 8
#define BRANCH_DELAY_SLOTS 3
#define SWITCH_DELAY_SLOTS 2
#define INLINE __attribute__((always_inline)) static inline

void qpu_reset(struct thread *thread, uint32_t index)
{
    memset(thread, 0, sizeof(*thread));
    thread->index = index;
    for (unsigned int place = PLACE_IMMEDIATE0; place < PLACE_NOWHERE; place++)
        lanes_fill(&thread->places[place], instruction_immediate(place - PLACE_IMMEDIATE0));
}

void qpu_start(struct thread *thread, uint32_t code, uint32_t uniforms, bool single_segment)
{
    thread->state = THREAD_RUNNING;
    thread->pc = code;
    thread->uniforms = uniforms;
    thread->branch_in = thread->switch_in = 0;
    thread->last_switch_done = single_segment;
    thread->ending = thread->wants_barrier = false;
    lanes_fill(&thread->product_top, 0);
    tmu_start(&thread->tmu);
}

void qpu_forget_code(struct decoded *decoded)
{
    decoded->epoch += UINT64_C(1) << 32;
}

INLINE const struct instruction *fetch(struct v3d *gpu, uint32_t pc)
{
    struct decoded *decoded = &gpu->compute.decoded;
    struct decoded_slot *slot = &decoded->slots[pc / INSTRUCTION_BYTES % DECODED_INSTRUCTIONS];
    uint64_t word;

    if (__builtin_expect(slot->tag == (decoded->epoch | pc), true))
        return &slot->instruction;
    slot->tag = 0;
    memcpy(&word, mmu_page(gpu, pc, MMU_READ, CLIENT_L2T) + pc % PAGE_BYTES, sizeof(word));
    if (!instruction_decode(word, &slot->instruction)) {
        v3d_hang(gpu, "unknown instruction 0x%016" PRIx64 " at 0x%08x", word, pc);
        return NULL;
    }
    slot->tag = decoded->epoch | pc;
    return &slot->instruction;
}

INLINE uint32_t next_word(struct v3d *gpu, uint32_t *stream)
{
    uint32_t address = *stream & ~3u, word;

    memcpy(&word, mmu_page(gpu, address, MMU_READ, CLIENT_L2T) + address % PAGE_BYTES, 4);
    *stream += 4;
    return word;
}

static void spread_over_quads(lanes *out, const lanes *in)
{
    EACH_LANE(i) {
        out->u[i] = in->u[i & ~3u];
    }
}

static void write_to_unit(struct v3d *gpu, struct thread *thread, enum place to, const lanes *value,
                          const lanes *enabled)
{
    switch (to) {
    case PLACE_R5_BY_QUAD: spread_over_quads(&thread->places[PLACE_R5], value); break;
    case PLACE_R5REP: lanes_fill(&thread->places[PLACE_R5], value->u[0]); break;
    case PLACE_UNIFA: thread->unifa = value->u[0]; break;
    case PLACE_TMUD: tmu_put_data(gpu, &thread->tmu, value); break;
    case PLACE_SYNCB: thread->wants_barrier = true; break;
    default:
        if (to == PLACE_TMUAU)
            thread->tmu.configs = next_word(gpu, &thread->uniforms);
        tmu_look_up(gpu, &thread->tmu, value, enabled);
    }
}

/* Leaves in `outcome` that of the flag test, if there is one. */
INLINE void compute(struct thread *thread, const struct alu_work *work, lanes *restrict result,
                    lanes *restrict outcome)
{
    const lanes *a = &thread->places[work->a], *b = &thread->places[work->b];
    lanes unpacked_a, unpacked_b;

    if (__builtin_expect(work->unpack_a | work->unpack_b, false)) {
        a = alu_unpack(work->unpack_a, a, &unpacked_a);
        b = alu_unpack(work->unpack_b, b, &unpacked_b);
    }
    alu_compute(thread, work->operation, a, b, result);
    if (work->flag_test)
        alu_test(work, a, b, result, outcome);
}

INLINE void write_result(struct v3d *gpu, struct thread *thread, const struct alu_work *work,
                         lanes *restrict result)
{
    if (work->plain) {
        lanes_copy(&thread->places[work->to], result);
        return;
    }
    if (work->to >= PLACE_STORED && work->condition == ALWAYS) {
        write_to_unit(gpu, thread, work->to, result, &thread->live);
        return;
    }
    bool by_b = work->condition == IF_B || work->condition == IF_NOT_B;
    const lanes *flag = by_b ? &thread->flag_b : &thread->flag_a;
    uint32_t invert = work->condition >= IF_NOT_A ? ~0u : 0;
    uint32_t always = work->condition == ALWAYS ? ~0u : 0;
    lanes enabled;

    EACH_LANE(i) {
        enabled.u[i] = (flag->u[i] ^ invert) | always;
    }
    if (work->to >= PLACE_STORED) {
        EACH_LANE(i) {
            enabled.u[i] &= thread->live.u[i];
        }
        write_to_unit(gpu, thread, work->to, result, &enabled);
        return;
    }
    lanes *to = &thread->places[work->to];

    if (work->pack)
        alu_pack(work->pack, to, result);
    EACH_LANE(i) {
        to->u[i] = (result->u[i] & enabled.u[i]) | (to->u[i] & ~enabled.u[i]);
    }
}

INLINE void change_flags(struct thread *thread, enum flag_change change, const lanes *outcome)
{
    uint32_t invert_a = change >= FLAG_NOR_NOT ? ~0u : 0;
    uint32_t invert_outcome = change == FLAG_AND_NOT || change == FLAG_NOR ? ~0u : 0;
    lanes *a = &thread->flag_a;

    if (change == FLAG_PUSH) {
        lanes_copy(&thread->flag_b, a);
        lanes_copy(a, outcome);
    } else {
        EACH_LANE(i) {
            a->u[i] = (a->u[i] ^ invert_a) & (outcome->u[i] ^ invert_outcome);
        }
    }
}

INLINE void compute_in_place(struct thread *thread, const struct alu_work *work)
{
    lanes result;

    if (work->operation) {
        alu_compute(thread, work->operation, &thread->places[work->a], &thread->places[work->b],
                    &result);
        lanes_copy(&thread->places[work->to], &result);
    }
}

/* Both ALUs read their operands and the flags before either writes. At most one sets flags. */
INLINE void run_alus(struct v3d *gpu, struct thread *thread, const struct instruction *instruction)
{
    const struct alu_work *add = &instruction->add, *mul = &instruction->mul;
    lanes sum, product, outcome;

    if (instruction->in_place) {
        compute_in_place(thread, add);
        compute_in_place(thread, mul);
        return;
    }
    if (add->operation)
        compute(thread, add, &sum, &outcome);
    if (mul->operation)
        compute(thread, mul, &product, &outcome);
    if (add->operation)
        write_result(gpu, thread, add, &sum);
    if (mul->operation)
        write_result(gpu, thread, mul, &product);
    /* The one that sets none has FLAG_PUSH, which is 0. */
    if (add->flag_test | mul->flag_test)
        change_flags(thread, add->flag_change | mul->flag_change, &outcome);
}

static bool is_taken(const struct thread *thread, const struct branch *branch)
{
    uint32_t all_lanes = branch->heeds == HEED_ALL_LANES ? ~0u : 0, any_set = 0, any_clear = 0;

    EACH_LANE(i) {
        any_set |= thread->flag_a.u[i] & (thread->live.u[i] | all_lanes);
        any_clear |= ~thread->flag_a.u[i] & (thread->live.u[i] | all_lanes);
    }
    switch (branch->when) {
    case BRANCH_A0: return thread->flag_a.u[0];
    case BRANCH_NA0: return !thread->flag_a.u[0];
    case BRANCH_ALLA: return !any_clear;
    case BRANCH_ANYNA: return any_clear;
    case BRANCH_ANYA: return any_set;
    case BRANCH_ALLNA: return !any_set;
    default: return true;
    }
}

static void start_branch(struct v3d *gpu, struct thread *thread, const struct branch *branch)
{
    uint32_t uniform = branch->moves_uniforms ? next_word(gpu, &thread->uniforms) : 0;
    uint32_t after_slots = thread->pc + (1 + BRANCH_DELAY_SLOTS) * INSTRUCTION_BYTES;

    if (thread->branch_in)
        v3d_hang(gpu, "the branch at 0x%08x is in the delay slots of another", thread->pc);
    if (!is_taken(thread, branch))
        return;
    thread->branch_in = 1 + BRANCH_DELAY_SLOTS;
    thread->branch_target = branch->offset + (branch->code_to == BRANCH_RELATIVE ? after_slots : 0);
    if (branch->moves_uniforms)
        thread->uniforms =
            uniform + (branch->uniforms_to == BRANCH_RELATIVE ? thread->uniforms : 0);
}

/* Two in a row mark a shader's last switch, and the one after that ends it. */
static void start_switch(struct v3d *gpu, struct thread *thread)
{
    if (thread->switch_in == SWITCH_DELAY_SLOTS) {
        thread->last_switch_done = true;
    } else if (thread->switch_in) {
        v3d_hang(gpu, "the thrsw at 0x%08x is in the last delay slot of another", thread->pc);
    } else {
        thread->switch_in = 1 + SWITCH_DELAY_SLOTS;
        thread->ending = thread->last_switch_done;
    }
}

/* No lookup takes time, so a thread that is not at a barrier has nothing to make way for. */
static void switch_away(struct thread *thread)
{
    if (thread->ending)
        thread->state = THREAD_FREE;
    else if (thread->wants_barrier)
        thread->state = THREAD_AT_BARRIER;
    thread->wants_barrier = false;
}

INLINE void leave_delay_slot(struct thread *thread)
{
    if (thread->branch_in && --thread->branch_in == 0)
        thread->pc = thread->branch_target;
    if (thread->switch_in && --thread->switch_in == 0)
        switch_away(thread);
}

INLINE void write_loaded(struct v3d *gpu, struct thread *thread, enum place to, const lanes *value)
{
    if (to < PLACE_STORED) {
        lanes_copy(&thread->places[to], value);
    } else {
        lanes copy = *value; /* a lookup may put its result where the value lies */

        write_to_unit(gpu, thread, to, &copy, &thread->live);
    }
}

INLINE void run_signals(struct v3d *gpu, struct thread *thread,
                        const struct instruction *instruction)
{
    unsigned int signals = instruction->signals;

    if (signals & (SIGNAL_LDUNIF | SIGNAL_LDUNIFA)) {
        lanes value;

        lanes_fill(&value,
                   next_word(gpu, signals & SIGNAL_LDUNIF ? &thread->uniforms : &thread->unifa));
        write_loaded(gpu, thread, instruction->uniform_to, &value);
    }
    if (signals & SIGNAL_LDTMU)
        write_loaded(gpu, thread, instruction->tmu_to, tmu_take_result(gpu, &thread->tmu));
    if (signals & SIGNAL_THRSW)
        start_switch(gpu, thread);
    if (signals & SIGNAL_BRANCH)
        start_branch(gpu, thread, &instruction->branch);
}

unsigned int qpu_run(struct v3d *gpu, struct thread *thread, unsigned int most)
{
    unsigned int count = 0;

    while (count < most && gpu->queues[QUEUE_COMPUTE].state == QUEUE_RUNNING) {
        const struct instruction *instruction = fetch(gpu, thread->pc);

        if (!instruction)
            break;
        run_alus(gpu, thread, instruction);
        if (instruction->signals)
            run_signals(gpu, thread, instruction);
        thread->pc += INSTRUCTION_BYTES;
        count++;
        if (thread->branch_in | thread->switch_in) {
            leave_delay_slot(thread);
            if (thread->state != THREAD_RUNNING)
                break;
        }
    }
    return count;
}
