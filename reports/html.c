#include "reports/html.h"

#include <string.h>

#include "core/text.h"
#include "reports/gnuplot.h"

static const char style[] =
    "@page{margin:16mm 14mm}\n"
    "*{box-sizing:border-box;-webkit-print-color-adjust:exact;print-color-adjust:exact}\n"
    "body{font:15px/1.5 Arial,Helvetica,sans-serif;color:#222;background:#fff;max-width:60rem;"
    "margin:2rem auto;padding:0 1.5rem;overflow-wrap:break-word}\n"
    "h1{font-size:1.8em;line-height:1.2;margin:0}\n"
    "h2{font-size:1.3em;margin:1.8em 0 .6em;padding-bottom:.2em;border-bottom:2px solid #0072b2}\n"
    "h3{font-size:1.05em;margin:1.3em 0 .3em}\n"
    "h2,h3{break-after:avoid}\n"
    "header p,nav{color:#555;margin:.4em 0}\n"
    "nav a{color:#005a8c;margin-right:1.2em;white-space:nowrap}\n"
    "p{margin:.6em 0}\n"
    ".lead{background:#eef6fb;border-left:5px solid #0072b2;margin:1.4em 0;padding:.6em 1.2em;"
    "font-size:1.08em}\n"
    ".lead h2{border:0;margin:.3em 0 0;font-size:1.15em}\n"
    ".small table{font-size:.82em;width:100%;table-layout:fixed}\n"
    ".small th:first-child{width:12%}\n"
    ".small th:last-child{width:32%}\n"
    ".small .short{break-inside:auto}\n"
    ".note{border-left:3px solid #e69f00;padding:.1em .8em;font-size:.92em;color:#444;"
    "break-inside:avoid}\n"
    ".table{overflow-x:auto;margin:.6em 0 1em}\n"
    ".short{break-inside:avoid}\n"
    "table{border-collapse:collapse;min-width:50%;font-size:.94em}\n"
    "th,td{text-align:left;vertical-align:top;padding:.22em .7em;border-bottom:1px solid #ddd}\n"
    "th{border-bottom-color:#555;vertical-align:bottom}\n"
    "tr,figure,pre{break-inside:avoid}\n"
    ".number{text-align:right;font-variant-numeric:tabular-nums}\n"
    "td.number{white-space:nowrap}\n"
    ".long{overflow-wrap:anywhere}\n"
    "figure{margin:1.2em 0}\n"
    "img{display:block;width:100%;max-width:900px}\n"
    "pre{background:#f4f4f4;padding:.7em 1em;font-size:.88em;white-space:pre-wrap;"
    "overflow-wrap:anywhere}\n"
    "@media print{body{font-size:9.5pt;max-width:none;margin:0;padding:0}nav{display:none}"
    ".table{overflow:visible}img{width:84%}.lead{font-size:1em}}\n";

/* A table of up to this many rows is not split between printed pages. */
enum { MOST_UNBROKEN_ROWS = 14, LONG_TEXT_BYTES = 40 };

typedef struct {
    fc_buffer *out;
    fc_status status; /* of the pictures so far */
    fc_error *error;
} page_writer;

static const char *entity_of(char byte) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    const char *found = strchr(special, byte);
    if (found != NULL) {
        return entities[found - special];
    }
    return (unsigned char)byte < ' ' && byte != '\n' && byte != '\t' ? " " : NULL;
}

static void add_escaped(fc_buffer *out, const char *text) {
    const size_t start = out->length;
    for (; *text != '\0'; text++) {
        const char *entity = entity_of(*text);
        fc_buffer_add(out, entity != NULL ? entity : text, entity != NULL ? strlen(entity) : 1);
    }
    if (out->length > start) {
        fc_text_keep_valid_utf8(out->bytes + start);
    }
}

static void add_element(fc_buffer *out, const char *opening, const char *text,
                        const char *closing) {
    fc_buffer_add_text(out, opening);
    add_escaped(out, text != NULL ? text : "");
    fc_buffer_add_text(out, closing);
}

/* RFC 4648. */
static void add_base64(fc_buffer *out, const fc_buffer *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes->length; at += 3) {
        const size_t count = bytes->length - at < 3 ? bytes->length - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++) {
            group |= (uint32_t)(unsigned char)bytes->bytes[at + i] << (16 - 8 * i);
        }
        char quartet[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i <= count; i++) {
            quartet[i] = digits[group >> (18 - 6 * i) & 0x3F];
        }
        fc_buffer_add(out, quartet, sizeof quartet);
    }
}

static bool is_blank(fc_cell cell) {
    return cell.text != NULL ? cell.text[0] == '\0' : fc_is_absent(cell.number);
}

/* A column of numbers, or of short texts that start like one, is set flush right. */
static bool is_number_column(const fc_block *table, size_t column) {
    size_t numbers = 0;
    size_t words = 0;
    for (size_t at = table->column_count + column; at < table->cell_count;
         at += table->column_count) {
        const fc_cell cell = table->cells[at];
        if (cell.text != NULL && strlen(cell.text) > LONG_TEXT_BYTES) {
            return false;
        }
        if (!is_blank(cell)) {
            const bool numeric = cell.text == NULL || strchr("0123456789+-$", cell.text[0]) != NULL;
            numbers += numeric;
            words += !numeric;
        }
    }
    return column > 0 && numbers > words;
}

static void add_row(fc_buffer *out, const fc_block *table, size_t row) {
    const char *tag = row == 0 ? "th" : "td";
    fc_buffer_add_text(out, "<tr>");
    for (size_t column = 0; column < table->column_count; column++) {
        const fc_cell cell = table->cells[row * table->column_count + column];
        const fc_shown number = fc_show(cell.number, cell.unit);
        const char *text = cell.text != NULL ? cell.text : number.text;
        fc_buffer_format(out, "<%s%s>", tag,
                         is_number_column(table, column)  ? " class=\"number\""
                         : strlen(text) > LONG_TEXT_BYTES ? " class=\"long\""
                                                          : "");
        add_escaped(out, text);
        fc_buffer_format(out, "</%s>", tag);
    }
    fc_buffer_add_text(out, "</tr>\n");
}

static void add_table(fc_buffer *out, const fc_block *table) {
    const size_t row_count = table->cell_count / table->column_count;
    bool has_header = false;
    for (size_t column = 0; column < table->column_count; column++) {
        has_header |= !is_blank(table->cells[column]);
    }
    fc_buffer_format(out, "<div class=\"table%s\"><table>\n",
                     row_count <= MOST_UNBROKEN_ROWS ? " short" : "");
    if (has_header) {
        fc_buffer_add_text(out, "<thead>");
        add_row(out, table, 0);
        fc_buffer_add_text(out, "</thead>");
    }
    fc_buffer_add_text(out, "<tbody>\n");
    for (size_t row = 1; row < row_count; row++) {
        add_row(out, table, row);
    }
    fc_buffer_add_text(out, "</tbody></table></div>\n");
}

/* Pictures go in as images, since the ids inside gnuplot's SVG repeat from one to the next. */
static void add_picture(page_writer *writer, const fc_figure *figure, const fc_buffer *script) {
    fc_buffer image = {0};
    writer->status = fc_gnuplot_run(script, FC_IMAGE_SVG, &image, writer->error);
    if (writer->status == FC_OK) {
        add_element(writer->out, "<figure><img alt=\"", figure->title,
                    "\" src=\"data:image/svg+xml;base64,");
        add_base64(writer->out, &image);
        fc_buffer_add_text(writer->out, "\"></figure>\n");
    } else {
        fc_buffer_add_text(writer->out, "<p class=\"note\">This report has no pictures, because "
                                        "gnuplot was not installed where it was written.</p>\n");
    }
    fc_buffer_free(&image);
}

/* A figure with nothing to draw is left out. */
static void add_figure(page_writer *writer, const fc_figure *figure) {
    if (writer->status != FC_OK) {
        return;
    }
    fc_buffer script = {0};
    const fc_status status = fc_gnuplot_script(figure, FC_IMAGE_SVG, &script, writer->error);
    if (status == FC_OK) {
        add_picture(writer, figure, &script);
    } else if (status != FC_INFEASIBLE) {
        writer->status = status;
    }
    fc_buffer_free(&script);
}

static void add_block(page_writer *writer, const fc_block *block) {
    static const struct {
        const char *opening, *closing;
    } elements[] = {
        [FC_BLOCK_HEADING] = {"<h3>", "</h3>\n"},
        [FC_BLOCK_PARAGRAPH] = {"<p>", "</p>\n"},
        [FC_BLOCK_NOTE] = {"<p class=\"note\">", "</p>\n"},
        [FC_BLOCK_COMMAND] = {"<pre>", "</pre>\n"},
    };
    if (block->kind == FC_BLOCK_TABLE) {
        add_table(writer->out, block);
    } else if (block->kind == FC_BLOCK_FIGURE) {
        add_figure(writer, block->figure);
    } else {
        add_element(writer->out, elements[block->kind].opening, block->text,
                    elements[block->kind].closing);
    }
}

static void add_head(const fc_html_page *page, fc_buffer *out) {
    fc_buffer_add_text(out,
                       "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                       "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                       "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                       "img-src data:; style-src 'unsafe-inline'\">\n");
    add_element(out, "<title>", page->title, "</title>\n");
    fc_buffer_format(out, "<style>\n%s</style>\n</head>\n<body>\n", style);
    add_element(out, "<header><h1>", page->title, "</h1>\n");
    add_element(out, "<p>", page->subtitle, "</p></header>\n<nav>");
    for (size_t i = 0; i < page->section_count; i++) {
        if (page->sections[i].document.block_count > 0 && !page->sections[i].is_lead) {
            fc_buffer_format(out, "<a href=\"#section%zu\">", i);
            add_element(out, "", page->sections[i].title, "</a> ");
        }
    }
    fc_buffer_add_text(out, "</nav>\n");
}

static void add_section(page_writer *writer, const fc_html_section *section, size_t number) {
    fc_buffer_format(writer->out, "<section id=\"section%zu\"%s>\n", number,
                     section->is_lead          ? " class=\"lead\""
                     : section->is_small_print ? " class=\"small\""
                                               : "");
    add_element(writer->out, "<h2>", section->title, "</h2>\n");
    for (size_t i = 0; i < section->document.block_count; i++) {
        const fc_block *block = &section->document.blocks[i];
        if (block->kind != FC_BLOCK_HEADING || strcmp(block->text, section->title) != 0) {
            add_block(writer, block);
        }
    }
    fc_buffer_add_text(writer->out, "</section>\n");
}

fc_status fc_write_html(const fc_html_page *page, fc_buffer *out, fc_error *error) {
    page_writer writer = {out, FC_OK, error};
    add_head(page, out);
    for (size_t i = 0; i < page->section_count; i++) {
        if (page->sections[i].document.arena.exhausted) {
            return FC_OUT_OF_MEMORY(error);
        }
        if (page->sections[i].document.block_count > 0) {
            add_section(&writer, &page->sections[i], i);
        }
    }
    fc_buffer_add_text(out, "</body>\n</html>\n");
    return out->exhausted ? FC_OUT_OF_MEMORY(error) : writer.status;
}
