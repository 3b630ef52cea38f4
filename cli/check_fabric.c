#include "cli/check_fabric.h"

#include "cli/output.h"
#include "scenario/fabric/read.h"
#include "studies/topology/acceptance.h"

bool cli_names_fabric(const cli_request *request) {
    return request->data_files.count > 0 &&
           fc_is_fabric_file(request->data_files.items[0], request->inputs.encoding);
}

static fc_status print(const cli_request *request, const fc_acceptance *acceptance,
                       fc_document *document, fc_error *error) {
    if (request->format == FC_FORMAT_TABLE && cli_option_value(request, CLI_COLUMNS) == NULL) {
        fc_acceptance_describe(acceptance, document);
        return cli_write_document(cli_option_value(request, CLI_OUTPUT), document, error);
    }
    static const char *const names[] = {"check", "ordered", "delivered", "verdict"};
    static const char *const verdicts[] = {"pass", "fail", "not checked"};
    fc_cell cells[FC_MAX_ACCEPTANCE_ITEMS][FC_COUNT_OF(names)];
    for (size_t i = 0; i < acceptance->count; i++) {
        const fc_acceptance_item *item = &acceptance->items[i];
        cells[i][0] = fc_text(item->name);
        cells[i][1] = fc_number(item->ordered, item->unit);
        cells[i][2] = fc_number(item->delivered, item->unit);
        cells[i][3] = fc_text(verdicts[item->verdict]);
    }
    return cli_write_rows(request, names, FC_COUNT_OF(names), &cells[0][0], acceptance->count,
                          error);
}

static fc_status judge(const cli_request *request, double tolerance, fc_document *document,
                       fc_error *error) {
    fc_arena *arena = &document->arena;
    fc_case ordered = {.inputs = &request->inputs};
    FC_TRY(fc_case_load(&ordered, NULL, 0, error));
    fc_fabric_source source = {request->data_files.items[0],
                               ordered.scenario.hardware.network_file_columns,
                               request->inputs.encoding};
    for (size_t i = 1; source.paths != NULL && i < request->data_files.count; i++) {
        source.paths = fc_arena_format(arena, "%s,%s", source.paths, request->data_files.items[i]);
    }
    if (source.paths == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    const fc_survey *delivered = NULL;
    fc_acceptance acceptance;
    FC_TRY(fc_fabric_read(&source, arena, &delivered, error));
    FC_TRY(fc_acceptance_judge(&ordered, delivered, tolerance, arena, &acceptance, error));
    FC_TRY(print(request, &acceptance, document, error));
    return acceptance.failed == 0
               ? FC_OK
               : FC_NO_ANSWER(error, "the fabric failed %zu of %zu checks", acceptance.failed,
                              acceptance.count - acceptance.unknown);
}

fc_status cli_check_fabric(const cli_request *request, double tolerance, fc_error *error) {
    fc_document document = {0};
    const fc_status status =
        judge(request, fc_is_absent(tolerance) ? 0 : tolerance, &document, error);
    fc_arena_free(&document.arena);
    return status;
}
