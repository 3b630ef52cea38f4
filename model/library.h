/* Software terms of the collective library, kept apart from the physics. */
#ifndef FC_MODEL_LIBRARY_H
#define FC_MODEL_LIBRARY_H

#include "core/field.h"

/* Of the library on one GPU generation. */
typedef struct {
    double launch_s;
} fc_library_spec;

/* Of the library's transport over one link family. */
typedef struct {
    double efficiency;
} fc_transport_spec;

#endif
