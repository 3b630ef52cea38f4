/* The root of a smooth function that rises through zero between two known points. It is inline
 * because a GSL solver allocates, and takes longer than the functions solved here. */
#ifndef FC_WORKLOADS_SERVING_ROOT_H
#define FC_WORKLOADS_SERVING_ROOT_H

typedef struct {
    double low, low_value;   /* the value is at most 0 */
    double high, high_value; /* the value is above 0 */
} fc_bracket;

/* Where the chord crosses zero. */
static inline double fc_bracket_guess(const fc_bracket *bracket) {
    return bracket->low - bracket->low_value * (bracket->high - bracket->low) /
                              (bracket->high_value - bracket->low_value);
}

/* Anderson and Bjorck's regula falsi (BIT 1973): the end that stays has its value scaled down. */
static inline void fc_bracket_narrow(fc_bracket *bracket, double at, double value) {
    if (value > 0) {
        const double scale = 1 - value / bracket->high_value;
        *bracket =
            (fc_bracket){bracket->low, bracket->low_value * (scale > 0 ? scale : 0.5), at, value};
    } else {
        const double scale = 1 - value / bracket->low_value;
        *bracket =
            (fc_bracket){at, value, bracket->high, bracket->high_value * (scale > 0 ? scale : 0.5)};
    }
}

enum { FC_MOST_ROOT_STEPS = 40 };

#endif
