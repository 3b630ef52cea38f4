/* `check FABRIC_FILE scenario.json`. */
#ifndef FC_CLI_CHECK_FABRIC_H
#define FC_CLI_CHECK_FABRIC_H

#include "cli/command.h"

/* Whether the first of the request's data files describes a fabric. */
bool cli_names_fabric(const cli_request *request);

/* `tolerance` may be FC_ABSENT, for none. */
fc_status cli_check_fabric(const cli_request *request, double tolerance, fc_error *error);

#endif
