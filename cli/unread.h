/* Tells the user, on standard error, of the keys that the study will not read. */
#ifndef FC_CLI_UNREAD_H
#define FC_CLI_UNREAD_H

#include "analysis/unread.h"
#include "cli/command.h"

/* `given` holds the keys of sweeps, columns and --solve; those of the alternatives are added. */
void cli_remark_unread(const fc_study *study, const cli_alternatives *alternatives,
                       fc_given_keys given);

#endif
