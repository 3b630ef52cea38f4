/* Documents as one HTML page that holds its own style and pictures, and loads nothing. */
#ifndef FC_REPORTS_HTML_H
#define FC_REPORTS_HTML_H

#include "core/buffer.h"
#include "reports/document.h"

typedef struct {
    const char *title;
    fc_document document; /* an empty one leaves the section out */
    bool is_lead;         /* set off as the answer */
    bool is_small_print;
} fc_html_section;

typedef struct {
    const char *title;
    const char *subtitle;
    const fc_html_section *sections;
    size_t section_count;
} fc_html_page;

/* Appends the page. FC_INFEASIBLE if gnuplot is not installed: the page is then whole, with a note
 * in place of its pictures. */
fc_status fc_write_html(const fc_html_page *page, fc_buffer *out, fc_error *error);

#endif
