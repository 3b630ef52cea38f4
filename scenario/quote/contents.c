#include "scenario/quote/contents.h"

#include <math.h>

#include "core/text.h"
#include "scenario/quote/facts.h"

/* Below this rate a network only manages the servers. A fibre of sixteen carries the second. */
static const double most_management_gbps = 25;
static const double wide_fibre_gbps = 800;
static const double bits_per_gigabit = 1e9;

static fc_quote_line *end_of(const fc_quote *quote) {
    return quote->lines + quote->line_count;
}

static double link_number(fc_preset_id link, const char *name) {
    fc_key key = {0};
    fc_key_named(name, &key);
    return fc_preset_number(link, key);
}

static double link_gbps(fc_preset_id link) {
    return link_number(link, "network.rate") / bits_per_gigabit;
}

static fc_preset_id family_of(fc_preset_id link) {
    while (link != 0 && fc_preset_of(link)->base != 0) {
        link = fc_preset_of(link)->base;
    }
    return link;
}

static bool holds_gpus(const fc_quote_line *line) {
    return line->kind == FC_LINE_SERVER || line->kind == FC_LINE_GPU;
}

static double gpus_in_one(const fc_quote_line *line, fc_preset_id gpu) {
    if (line->facts.gpus > 0) {
        return line->facts.gpus;
    }
    const bool is_board = fc_text_has_phrase(line->text, "hgx,baseboard,ubb,platform");
    return line->kind == FC_LINE_GPU && !is_board ? 1 : fc_usual_server_gpus(gpu);
}

/* The GPU of the dearest line that names one, or else that of the title or a heading. */
static fc_preset_id find_gpu(fc_quote *quote) {
    const fc_quote_line *dearest = NULL;
    fc_wording headings;
    headings.count = 0;
    fc_wording_add(&headings, quote->title);
    for (fc_quote_line *line = quote->lines; line < end_of(quote); line++) {
        if (holds_gpus(line) && line->facts.gpu != 0 &&
            (dearest == NULL || line->usd > dearest->usd)) {
            dearest = line;
        }
        fc_wording_add(&headings, line->kind == FC_LINE_REMARK ? line->text : "");
    }
    size_t at = 0;
    return dearest != NULL ? dearest->facts.gpu : fc_gpu_named(&headings, &at);
}

/* The dearest server is the GPU server even if its GPUs stand on a line of their own. Other servers
 * without GPUs manage the cluster, and free ones are the trays of a rack. */
static const fc_quote_line *sort_servers(fc_quote *quote, fc_arena *arena) {
    const fc_preset_id gpu = quote->contents.gpu;
    const fc_quote_line *main = NULL;
    for (fc_quote_line *line = quote->lines; line < end_of(quote); line++) {
        const bool is_named = line->facts.gpu != 0;
        const bool main_is_named = main != NULL && main->facts.gpu != 0;
        if (line->kind == FC_LINE_SERVER &&
            (main == NULL ||
             (is_named != main_is_named && line->usd > 0 ? is_named : line->usd > main->usd))) {
            main = line;
        }
    }
    for (fc_quote_line *line = quote->lines; line < end_of(quote); line++) {
        if (!holds_gpus(line) || line == main) {
            continue;
        }
        if (line->usd == 0 && line->has_price && main != NULL && main->facts.gpus > 0) {
            line->kind = FC_LINE_SERVER_PART;
        } else if (line->facts.gpu != 0 && line->facts.gpu != gpu) {
            fc_quote_add_problem(quote, arena, (fc_quote_problem){.row = line->row},
                                 "its %s GPUs are not the cluster's %s, and count as \"other\"",
                                 fc_preset_of(line->facts.gpu)->name, fc_preset_of(gpu)->name);
            line->kind = FC_LINE_OTHER;
        } else if (line->kind == FC_LINE_SERVER && line->facts.gpu == 0 && line->facts.gpus == 0 &&
                   !line->kind_is_stated) {
            line->kind = line->usd > 0 ? FC_LINE_MANAGEMENT : FC_LINE_SERVER_PART;
        }
    }
    return main;
}

static void count_gpus(fc_quote *quote, fc_arena *arena) {
    fc_quote_contents *contents = &quote->contents;
    contents->gpu = find_gpu(quote);
    const fc_quote_line *main = sort_servers(quote, arena);
    double in_servers = 0;
    double apart = 0;
    double servers = 0;
    for (fc_quote_line *line = quote->lines; line < end_of(quote); line++) {
        if (holds_gpus(line)) {
            line->facts.gpus = gpus_in_one(line, contents->gpu);
            const double gpus = line->quantity * line->facts.gpus;
            *(line->kind == FC_LINE_SERVER ? &in_servers : &apart) += gpus;
            servers += line->kind == FC_LINE_SERVER ? line->quantity : 0;
            contents->unpriced_gpus += line->has_price ? 0 : gpus;
            main = main != NULL ? main : line;
        }
    }
    if (main == NULL) {
        return;
    }
    const bool counts_apart = apart > 0 && apart >= 2 * servers && main->facts.gpu == 0;
    contents->gpus = counts_apart || servers == 0 ? apart : in_servers;
    contents->unpriced_gpus = fc_min(contents->unpriced_gpus, contents->gpus);
    contents->server_gpus = counts_apart && servers > 0 ? floor(apart / servers)
                            : main->facts.gpus > 1      ? main->facts.gpus
                                                        : fc_usual_server_gpus(contents->gpu);
    contents->nics_in_server = main->facts.nics;
    contents->lacks_nics = main->facts.lacks_nics;
    contents->twins_fit_hosts = main->facts.fits_host;
    contents->server_support_years = main->facts.years;
}

/* A column that names a link says what the words may not. */
static void complete_facts(fc_quote_line *line) {
    fc_line_facts *facts = &line->facts;
    if (facts->link != 0) {
        facts->family = family_of(facts->link);
        if (facts->gbps == 0 && !fc_preset_of(facts->link)->is_family &&
            line->kind != FC_LINE_FIBRE) {
            facts->gbps = link_gbps(facts->link) *
                          (line->kind > FC_LINE_SWITCH ? fc_max(facts->ports, 1) : 1);
        }
    }
}

/* The line of this kind with the most bandwidth; NULL if there is none. */
static const fc_quote_line *widest(fc_quote *quote, fc_line_kind kind) {
    const fc_quote_line *found = NULL;
    double most = -1;
    for (fc_quote_line *line = quote->lines; line < end_of(quote); line++) {
        const double ports = line->facts.ports > 0    ? line->facts.ports
                             : kind == FC_LINE_SWITCH ? 64
                                                      : 1;
        const double gbps = line->quantity * ports * fc_max(line->facts.gbps, 1);
        if (line->kind == kind && gbps > most) {
            found = line;
            most = gbps;
        }
    }
    return found;
}

/* The rate of the servers' ports: that of their NICs, or else of the narrowest plugs of which there
 * are enough to be theirs, or else what the GPU usually has. */
static double host_gbps(fc_quote *quote) {
    const fc_quote_contents *contents = &quote->contents;
    const fc_quote_line *nic = widest(quote, FC_LINE_NIC);
    double listed = nic != NULL && 2 * nic->quantity >= contents->gpus ? nic->facts.gbps : 0;
    double plugs = 0;
    for (fc_quote_line *line = quote->lines; line < end_of(quote); line++) {
        listed = holds_gpus(line) && listed == 0 ? line->facts.nic_gbps : listed;
        if (line->kind >= FC_LINE_TRANSCEIVER && fc_line_is_network(line->kind) &&
            line->facts.gbps > 0 &&
            line->quantity * fc_max(line->facts.ports, 1) >= contents->gpus) {
            const double gbps = line->facts.gbps / fc_max(line->facts.ports, 1);
            plugs = plugs == 0 ? gbps : fc_min(plugs, gbps);
        }
    }
    const fc_preset_id usual = (fc_preset_id)link_number(contents->gpu, "network.link");
    const double usual_gbps = link_gbps(usual);
    return listed > 0 ? listed : plugs > 0 && plugs < wide_fibre_gbps ? plugs : usual_gbps;
}

static fc_preset_id find_link(fc_quote *quote) {
    const fc_quote_line *named = widest(quote, FC_LINE_SWITCH);
    const double switch_gbps = named != NULL ? named->facts.gbps : 0;
    fc_preset_id family = named != NULL ? named->facts.family : 0;
    const fc_preset_id ethernet = fc_preset_find(FC_PRESET_LINK, "ethernet");
    family = family == 0 && switch_gbps > 0 ? ethernet : family;
    for (fc_quote_line *line = quote->lines; line < end_of(quote); line++) {
        family = family == 0 && fc_line_is_network(line->kind) ? line->facts.family : family;
    }
    const double gbps = switch_gbps > 0 ? fc_min(host_gbps(quote), switch_gbps) : host_gbps(quote);
    fc_preset_id like = named != NULL ? named->facts.link : 0;
    if (like != 0 && !fc_preset_of(like)->is_family &&
        (family != ethernet || link_gbps(like) == gbps || named->kind_is_stated)) {
        return like;
    }
    const bool is_uec = named != NULL && fc_text_has_phrase(named->text, "uec,ultra ethernet") &&
                        !fc_text_has_phrase(named->text, "ready,roce*");
    const char *start = family != ethernet ? "ib-" : is_uec ? "uec-" : "roce-";
    const fc_catalog *catalog = fc_builtin_catalog();
    like = 0;
    for (fc_preset_id id = 1; id < catalog->preset_count && family != 0; id++) {
        const fc_preset *preset = &catalog->presets[id];
        if (preset->kind == FC_PRESET_LINK && strncmp(preset->name, start, strlen(start)) == 0 &&
            (like == 0 || fabs(link_gbps(id) - gbps) < fabs(link_gbps(like) - gbps))) {
            like = id;
        }
    }
    return like;
}

/* Parts that are slower than the compute network, or of another family, serve another. So do the
 * few NICs that stand beside the main ones. */
static void sort_networks(fc_quote *quote) {
    const fc_quote_contents *contents = &quote->contents;
    const fc_quote_line *main_nic = widest(quote, FC_LINE_NIC);
    const double gbps = contents->link != 0 ? link_gbps(contents->link) : 0;
    const bool switches_match =
        widest(quote, FC_LINE_SWITCH) != NULL &&
        widest(quote, FC_LINE_SWITCH)->facts.family == family_of(contents->link);
    bool has_foreign_switch = false;
    for (fc_quote_line *line = quote->lines; line < end_of(quote); line++) {
        has_foreign_switch |= (line->kind == FC_LINE_SWITCH || line->kind == FC_LINE_FRONT_END) &&
                              line->facts.family != family_of(contents->link);
    }
    for (fc_quote_line *line = quote->lines; line < end_of(quote); line++) {
        const fc_line_facts *facts = &line->facts;
        if (!fc_line_is_network(line->kind) || line->kind_is_stated) {
            continue;
        }
        const bool is_slower = facts->gbps > 0 && facts->gbps < gbps;
        const bool is_foreign = switches_match && has_foreign_switch && facts->family != 0 &&
                                line->kind != FC_LINE_NIC &&
                                facts->family != family_of(contents->link) &&
                                (line->kind == FC_LINE_SWITCH || facts->gbps <= gbps);
        const bool is_extra_nic =
            line->kind == FC_LINE_NIC &&
            ((line != main_nic && 2 * line->quantity <= main_nic->quantity) ||
             (fc_text_has_phrase(line->text, "dpu*") &&
              !fc_text_has_phrase(line->text, "supernic*") && 2 * line->quantity < contents->gpus));
        if (is_slower || is_foreign || is_extra_nic) {
            line->kind = is_slower && facts->gbps <= most_management_gbps ? FC_LINE_MANAGEMENT
                                                                          : FC_LINE_FRONT_END;
        }
    }
}

double fc_line_units(const fc_quote_contents *contents, const fc_quote_line *line) {
    const fc_line_facts *facts = &line->facts;
    const double gbps = contents->link != 0 ? link_gbps(contents->link) : facts->gbps;
    const double widths = gbps > 0 ? fc_max(floor(facts->gbps / gbps), 1) : 1;
    switch (line->kind) {
    case FC_LINE_SERVER:
    case FC_LINE_GPU:
        return facts->gpus;
    case FC_LINE_SWITCH:
        return widths * (facts->ports > 0
                             ? facts->ports
                             : link_number(facts->link != 0 ? facts->link : contents->link,
                                           "network.radix"));
    case FC_LINE_FIBRE:
        return fc_max(facts->ports, facts->is_wide_fibre && gbps > 0 && contents->twin_modules > 0
                                        ? fc_max(floor(wide_fibre_gbps / gbps), 1)
                                        : 1);
    case FC_LINE_TRANSCEIVER:
    case FC_LINE_COPPER_CABLE:
    case FC_LINE_ACTIVE_CABLE:
    case FC_LINE_OPTICAL_CABLE:
        return fc_max(widths, facts->gbps > 0 ? line->ports : facts->ports);
    case FC_LINE_STORAGE:
        return facts->terabytes;
    default:
        return 1;
    }
}

static void count_plugs(fc_quote_contents *contents, const fc_quote_line *line, double each) {
    const double units = line->quantity * each;
    if (line->kind == FC_LINE_TRANSCEIVER && each > 1) {
        contents->twin_ends += units;
        contents->twin_usd += line->paid_usd;
        contents->twin_modules += line->quantity;
        contents->twins_fit_hosts |= line->facts.fits_host;
    } else if (line->kind == FC_LINE_TRANSCEIVER) {
        contents->single_ends += units;
        contents->single_usd += line->paid_usd;
    } else if (line->kind >= FC_LINE_COPPER_CABLE && line->kind <= FC_LINE_OPTICAL_CABLE) {
        const bool is_trunk = each > 1 && line->facts.ports == 0;
        *(is_trunk ? &contents->trunk_cable_links : &contents->host_cable_links) += units;
    } else if (line->kind == FC_LINE_SWITCH) {
        contents->radix = fc_max(contents->radix, each);
        contents->has_twin_cages |=
            contents->link != 0 &&
            (line->facts.gbps > link_gbps(contents->link) ||
             fc_text_has_word("ib-ndr ib-xdr", fc_preset_of(contents->link)->name));
    }
}

/* A term that is not said is taken to be the service life. */
static void lengthen(double *years, double more) {
    *years = more > 0 ? fc_max(*years, more) : *years > 0 ? *years : FC_UNSET;
}

static void add_line(fc_quote_contents *contents, const fc_quote_line *line) {
    fc_quote_sum *sum = &contents->of[line->kind];
    const double each = fc_line_units(contents, line);
    sum->usd += line->paid_usd;
    sum->quantity += line->quantity;
    sum->units += line->quantity * each;
    sum->is_stated |= line->kind_is_stated;
    count_plugs(contents, line, each);
    if (line->kind == FC_LINE_LICENCE) {
        lengthen(&contents->licence_years, line->facts.years);
    } else if (line->kind == FC_LINE_SUPPORT) {
        lengthen(line->facts.covers_network ? &contents->network_support_years
                                            : &contents->server_support_years,
                 line->facts.years);
    }
}

double fc_quote_usd_of(const fc_quote_contents *contents, fc_line_kind first, fc_line_kind last) {
    double usd = 0;
    for (fc_line_kind kind = first; kind <= last; kind++) {
        usd += contents->of[kind].usd;
    }
    return usd;
}

double fc_quote_servers_usd(const fc_quote_contents *contents) {
    return fc_quote_usd_of(contents, FC_LINE_SERVER, FC_LINE_SERVER_PART);
}

static double promise_in(const char *text) {
    fc_wording words;
    words.count = 0;
    fc_wording_add(&words, text);
    return fc_oversubscription_promised(&words);
}

void fc_quote_find_contents(fc_quote *quote, fc_preset_id link, fc_arena *arena) {
    fc_quote_contents *contents = &quote->contents;
    count_gpus(quote, arena);
    for (fc_quote_line *line = quote->lines; line < end_of(quote); line++) {
        complete_facts(line);
    }
    contents->link = link != 0 ? link : find_link(quote);
    sort_networks(quote);
    contents->oversubscription = promise_in(quote->title);
    for (fc_quote_line *line = quote->lines; line < end_of(quote); line++) {
        if (line->has_price && fc_line_is_bought(line->kind) && line->kind != FC_LINE_FIBRE) {
            add_line(contents, line);
        }
        if (line->kind == FC_LINE_REMARK || line->kind == FC_LINE_SWITCH) {
            const bool is_side = fc_text_has_phrase(line->text, "storage,front*,management");
            contents->oversubscription =
                fc_max(contents->oversubscription, is_side ? 0 : promise_in(line->text));
        }
    }
    /* What a fibre carries depends on the modules. */
    for (fc_quote_line *line = quote->lines; line < end_of(quote); line++) {
        if (line->has_price && line->kind == FC_LINE_FIBRE) {
            add_line(contents, line);
        }
    }
    const fc_quote_line *nic = widest(quote, FC_LINE_NIC);
    const bool is_dual = nic != NULL && contents->link != 0 && nic->facts.ports == 2 &&
                         fc_text_has_phrase(nic->text, "connectx 8,cx 8,cx8,800 g*");
    contents->nic_ports = is_dual && nic->facts.gbps == link_gbps(contents->link) ? 2 : 0;
}
