/* How every fallible function reports its outcome. */
#ifndef FC_CORE_STATUS_H
#define FC_CORE_STATUS_H

typedef enum {
    FC_OK,
    FC_BAD_INPUT,  /* the input is wrong or contradicts itself; the program exits 2 */
    FC_INFEASIBLE, /* the input is sound but has no answer; the program exits 1 */
    FC_FAILED      /* anything else, such as a failed write; the program exits 1 */
} fc_status;

static inline int fc_exit_status(fc_status status) {
    return status == FC_OK ? 0 : status == FC_BAD_INPUT ? 2 : 1;
}

enum { FC_MESSAGE_BYTES = 1024 };

/* Any `fc_error *` may be NULL, which skips the cost of wording the message. */
typedef struct {
    char message[FC_MESSAGE_BYTES];
} fc_error;

#define FC_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

void fc_error_set(fc_error *error, const char *format, ...) FC_PRINTF(2, 3);

/* Puts "place: " before the message that `error` already holds. */
void fc_error_prefix(fc_error *error, const char *format, ...) FC_PRINTF(2, 3);

/* Each words a message and yields a status: `return FC_REFUSE(error, "...", ...);` */
#define FC_REFUSE(error, ...) (fc_error_set((error), __VA_ARGS__), (fc_status)FC_BAD_INPUT)
#define FC_NO_ANSWER(error, ...) (fc_error_set((error), __VA_ARGS__), (fc_status)FC_INFEASIBLE)
#define FC_FAIL(error, ...) (fc_error_set((error), __VA_ARGS__), (fc_status)FC_FAILED)
#define FC_OUT_OF_MEMORY(error) FC_FAIL(error, "out of memory")

/* Returns from the caller unless `call` succeeds. */
#define FC_TRY(call)                              \
    do {                                          \
        const fc_status fc_tried_status = (call); \
        if (fc_tried_status != FC_OK) {           \
            return fc_tried_status;               \
        }                                         \
    } while (0)

/* As FC_TRY, and names the place in the message. */
#define FC_TRY_AT(call, error, ...)                \
    do {                                           \
        const fc_status fc_tried_status = (call);  \
        if (fc_tried_status != FC_OK) {            \
            fc_error_prefix((error), __VA_ARGS__); \
            return fc_tried_status;                \
        }                                          \
    } while (0)

#endif
