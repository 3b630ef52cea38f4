/* docs/accuracy.md holds each table between <!-- refit: NAME --> and <!-- end -->. */
#include "calibration/validate/validation.h"
#include "core/source.h"
#include "tools/refit/refit.h"

static const char page_path[] = "docs/accuracy.md";
static const char end_mark[] = "<!-- end -->";

enum { MOST_PAGE_BYTES = 1 << 20 };

typedef fc_status (*table_maker)(const refit_results *, fc_document *, fc_error *);

static fc_status describe_classes(const refit_results *results, fc_document *document,
                                  fc_error *error) {
    (void)error;
    fc_class_figures_describe(results->figures, ~0U, document);
    return FC_OK;
}

static fc_status describe_ordering(const refit_results *results, fc_document *document,
                                   fc_error *error) {
    return fc_validation_ordering(results->left_out.predictions, results->set, document, error);
}

static fc_status describe_groups(const refit_results *results, fc_document *document,
                                 fc_error *error) {
    return fc_validation_groups(results->left_out.predictions, results->set, document, error);
}

/* In the order of the page. */
static const struct {
    const char *mark;
    table_maker make;
} tables[] = {{"<!-- refit: classes -->\n", describe_classes},
              {"<!-- refit: targets -->\n", refit_describe_targets},
              {"<!-- refit: coverage -->\n", refit_describe_coverage},
              {"<!-- refit: splits -->\n", refit_describe_splits},
              {"<!-- refit: trials -->\n", refit_describe_trials},
              {"<!-- refit: ordering -->\n", describe_ordering},
              {"<!-- refit: groups -->\n", describe_groups}};

static void print_table(const fc_block *table, fc_buffer *out) {
    for (size_t i = 0; i < table->cell_count; i++) {
        const fc_cell *cell = &table->cells[i];
        fc_buffer_format(out, "| %s %s",
                         cell->text != NULL ? cell->text : fc_show(cell->number, cell->unit).text,
                         (i + 1) % table->column_count == 0 ? "|\n" : "");
        for (size_t c = 0; i + 1 == table->column_count && c <= i; c++) {
            fc_buffer_add_text(out, c < i ? "|---" : "|---|\n");
        }
    }
}

static fc_status print_made(table_maker make, const refit_results *results, fc_buffer *out,
                            fc_error *error) {
    fc_document document = {0};
    const fc_status status = make(results, &document, error);
    for (size_t i = 0; status == FC_OK && i < document.block_count; i++) {
        if (document.blocks[i].kind == FC_BLOCK_TABLE) {
            print_table(&document.blocks[i], out);
        }
    }
    out->exhausted = out->exhausted || document.arena.exhausted;
    fc_arena_free(&document.arena);
    return status;
}

static fc_status rewrite(const refit_results *results, fc_buffer *page, fc_buffer *out,
                         fc_error *error) {
    FC_TRY(fc_source_read_all(page_path, NULL, MOST_PAGE_BYTES, page, error));
    const char *rest = page->length > 0 ? page->bytes : "";
    for (size_t t = 0; t < FC_COUNT_OF(tables); t++) {
        const char *start = strstr(rest, tables[t].mark);
        const char *end = start != NULL ? strstr(start, end_mark) : NULL;
        if (end == NULL) {
            return FC_FAIL(error, "%s has no place for %s", page_path, tables[t].mark);
        }
        fc_buffer_add(out, rest, (size_t)(start - rest) + strlen(tables[t].mark));
        FC_TRY(print_made(tables[t].make, results, out, error));
        fc_buffer_add_text(out, "\n");
        rest = end;
    }
    fc_buffer_add_text(out, rest);
    return refit_write_file(page_path, out, error);
}

fc_status refit_accuracy_page(const refit_results *results, fc_error *error) {
    fc_buffer page = {0};
    fc_buffer out = {0};
    const fc_status status = rewrite(results, &page, &out, error);
    fc_buffer_free(&page);
    fc_buffer_free(&out);
    return status;
}
