/* One line on a terminal's standard error, for whatever takes long. Off a terminal, nothing. */
#ifndef FC_CLI_PROGRESS_H
#define FC_CLI_PROGRESS_H

#include <stdint.h>

/* From a second on, shows the time taken, with the rows done once there are any. */
void cli_progress_start(void);

/* `planned_rows` is 0 if it is not known. */
void cli_progress_rows(uint64_t rows, uint64_t planned_rows);

/* Wipes the line, before other text goes to the terminal. The next tick draws it again. */
void cli_progress_wipe(void);

void cli_progress_stop(void);

#endif
