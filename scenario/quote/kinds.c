/* A description opens with what the thing is, and goes on to what it holds or serves: "server with
 * NICs", "support for servers". So the first clause that has a cue decides. Within a clause the
 * rules stand in the order in which nouns govern each other: a "switch cable" is a cable. */
#include "scenario/quote/kinds.h"

#include "core/text.h"
#include "scenario/quote/facts.h"

/* The price of a server for each of its GPUs lies between these, and no service's does. A switch of
 * a compute network costs more than the third, and its support less than the fourth. */
static const double least_gpu_usd = 10e3;
static const double most_gpu_usd = 150e3;
static const double least_switch_usd = 3e3;
static const double most_switch_support_usd = 15e3;
static const double most_copper_m = 3;

static const char server_nouns[] = "server,servers,node,nodes,compute tray*,nvl72,nvl 72,dgx,"
                                   "superserver,serveur*,knoten";
static const char server_brands[] = "system,systems,poweredge,proliant,thinksystem,cray,xe9*,xe8*,"
                                    "xd6*,sr6*,sr7*,sys,chassis,platform";
static const char any_cable[] = "cable,cables,cabling,kabel,splitter*,breakout";

typedef struct {
    fc_line_kind kind;
    const char *phrases;
    bool is_weak; /* a brand or a model, which a noun in the next clause overrules */
} rule;

static const rule rules[] = {
    {FC_LINE_DISCOUNT, .phrases = "discount,discounts,rebate*,rabatt,projektrabatt,nachlass,remise,"
                                  "credit,trade in,allowance,promo*,incentive"},
    {FC_LINE_TAX, .phrases = "tax,taxes,vat,mwst,ust,tva,gst,import dut*,customs,tariff*"},
    {FC_LINE_SPARES, .phrases = "spare,spares,ersatz*"},
    {FC_LINE_INSTALLATION,
     .phrases = "install,installation*,deployment,prodeploy,rack stack,rack and stack,rack | stack,"
                "racking,integration,commissioning,burn in,professional service*,bring up,"
                "implementation,project management,inbetriebnahme,montage,startup,start up,"
                "cabling service*,labor,labour,acceptance test*"},
    {FC_LINE_FREIGHT, .phrases = "freight,shipping,delivery,logistics,versand*,fracht,lieferung,"
                                 "transport,insurance"},
    {FC_LINE_LICENCE, .phrases = "licen*,lizenz*,software,ai enterprise,nvaie,ltu"},
    {FC_LINE_SUPPORT, .phrases = "support,prosupport*,warranty,maintenance,care,smartnet,nbd,"
                                 "wartung*,garantie,24 x 7,next business day,premier"},
    {FC_LINE_LICENCE, .phrases = "subscription*,base command,mission control,cloudvision,slurm"},
    {FC_LINE_SERVER_PART, .phrases = "power cord*,power cable*,jumper cord*,rail kit*,rails,"
                                     "nvswitch tray*,nvlink switch*,switch tray*,power shel*,"
                                     "nvlink cable*,cable cartridge*"},
    {FC_LINE_RACKS, .phrases = "cable manage*,cable tray*,pdu*,cdu*,cabinet*,busbar*,manifold*,"
                               "rear door,patch panel*,coolant,power distribution,schrank"},
    {FC_LINE_MANAGEMENT, .phrases = "cat5*,cat6*,cat 5,cat 6,rj45,rj 45,kvm,ufm appliance*"},
    {FC_LINE_OPTICAL_CABLE,
     .phrases = "aoc,aocs,active optical,active fib*,aktiv* optisch*,mfs1s*"},
    {FC_LINE_ACTIVE_CABLE, .phrases =
                               "acc,aec,aecs,lacc,active copper,active electrical,"
                               "active cable*,active dac,active twinax,aktiv* kupfer*,mca4*,mca7*"},
    {FC_LINE_COPPER_CABLE, .phrases = "dac,dacs,direct attach*,twinax,copper,kupfer*,mcp4*,mcp7*"},
    {FC_LINE_TRANSCEIVER, .phrases = "transceiver*,xcvr*,trx,optical module*,optic module*"},
    {FC_LINE_FIBRE, .phrases = "optic* cable*,fib* optic*,fib* cable*,patch*,jumper*,mpo* cable*"},
    {FC_LINE_TRANSCEIVER, .phrases = "optic,optics,optik,osfp* module*,qsfp* module*,g module*,"
                                     "port module*,sr4,sr8,dr4,dr8,vr4,vr8,fr4,lr4"},
    {FC_LINE_FIBRE, .phrases = "fibre*,fiber*,mpo*,mtp*,om3,om4,om5,os2,glasfaser*,lwl,mfp7*"},
    {FC_LINE_FIBRE, any_cable, .is_weak = true},
    {FC_LINE_NIC, .phrases = "nic,nics,supernic*,hca*,adapter*,adptr,dpu*,network card*,"
                             "network interface*,netzwerkkarte*"},
    {FC_LINE_SWITCH, .phrases = "switch,switches,commutateur*"},
    {FC_LINE_SERVER_PART, .phrases = "local storage,boot"},
    {FC_LINE_STORAGE, .phrases = "storage,lustre,weka*,vast,ddn,exascaler,powerscale,gpfs,"
                                 "file system,filesystem,flash array,speichersystem,jbod,jbof"},
    {FC_LINE_SERVER, .phrases = server_nouns},
    {FC_LINE_GPU, .phrases = "gpu,gpus,baseboard,accelerator*,hgx,oam,ubb,instinct"},
    {FC_LINE_SERVER_PART, .phrases = "cpu*,processor*,xeon*,epyc,dimm*,rdimm*,ddr*,truddr*,memory,"
                                     "nvme,ssd*,power suppl*,psu*,riser*,tpm,idrac*,ilo,xclarity,"
                                     "heatsink*,heat sink*,fan,fans,bezel,raid"},
    {FC_LINE_NIC, "connectx*,cx 7,cx7,cx 8,cx8,bluefield*,pollara,thor*,mcx*", .is_weak = true},
    {FC_LINE_TRANSCEIVER, "mma*,mms*,osfp module,twin port", .is_weak = true},
    {FC_LINE_SWITCH, "leaf,spine,leaves,spines,tomahawk*,quantum*,spectrum*", .is_weak = true},
    {FC_LINE_INSTALLATION, "services", .is_weak = true},
    {FC_LINE_LICENCE, "ufm,rhel,ubuntu", .is_weak = true},
    {FC_LINE_SERVER, server_brands, .is_weak = true},
    {FC_LINE_RACKS, .phrases = "rack,racks,enclosure*"},
};

static const char compute_cues[] = "compute,backend,back end,east west,e w,scale out,gpu,rail*";
static const char front_cues[] = "front end,frontend,in band,inband,north south,n s,storage,"
                                 "converged,border,uplink to";
static const char management_cues[] = "management,mgmt,oob,out of band,bmc,ipmi,login,head,"
                                      "control plane,console,admin,cpu only,service node*";

typedef struct {
    const rule *matched; /* NULL if none did */
    size_t at;
} cue;

static cue cue_in_clause(const fc_wording *words, size_t first) {
    static const rule model = {FC_LINE_SWITCH, "", .is_weak = true};
    const size_t end = fc_wording_clause_end(words, first);
    const size_t model_at = fc_find_switch_model(words, first, end);
    for (const rule *tried = rules; tried < rules + FC_COUNT_OF(rules); tried++) {
        const size_t at = fc_wording_find(words, first, end, tried->phrases);
        if (model_at < end && tried->kind == FC_LINE_SERVER) {
            return (cue){&model, model_at};
        }
        if (at < end) {
            return (cue){tried, at};
        }
    }
    return (cue){NULL, end};
}

static bool is_service(fc_line_kind kind) {
    return kind >= FC_LINE_INSTALLATION && kind <= FC_LINE_SUPPORT;
}

/* A bare "cable" is whatever a later clause says, so it reads to the end. */
static cue deciding_cue(const fc_wording *words, double each_usd) {
    cue found = {NULL, 0};
    size_t first = 0;
    for (; found.matched == NULL && first < words->count;
         first = fc_wording_clause_end(words, first)) {
        found = cue_in_clause(words, first);
    }
    if (found.matched == NULL) {
        return found;
    }
    const fc_line_kind kind = found.matched->kind;
    const bool is_cable = found.matched->phrases == any_cable;
    const bool is_weak = found.matched->is_weak ||
                         (kind == FC_LINE_SWITCH && each_usd > 0 && each_usd < least_switch_usd);
    for (; is_weak && (is_cable || fc_wording_is_at(words, first, "|")) && first < words->count;
         first = fc_wording_clause_end(words, first)) {
        const cue next = cue_in_clause(words, first);
        if (next.matched == NULL) {
            continue;
        }
        const fc_line_kind other = next.matched->kind;
        if (is_cable ? other >= FC_LINE_FIBRE && other <= FC_LINE_OPTICAL_CABLE
                     : !next.matched->is_weak &&
                           (is_service(other) || (other > kind && fc_line_is_network(other) &&
                                                  fc_line_is_network(kind)))) {
            return next;
        }
        if (!is_cable) {
            break;
        }
    }
    return found;
}

static fc_line_kind kind_of_bare_cable(const fc_wording *words) {
    if (!fc_wording_has(words, "osfp*,qsfp*,sfp*,qdd")) {
        return fc_wording_has(words, "g,gb,gbe,ndr,xdr,mmf,smf,multimode,single mode,optical")
                   ? FC_LINE_FIBRE
                   : FC_LINE_OTHER;
    }
    const double length_m = fc_wording_number_before(words, "m,meter*,metre*");
    return length_m > most_copper_m ? FC_LINE_OPTICAL_CABLE : FC_LINE_COPPER_CABLE;
}

/* Hardware whose description runs on into its contents or its warranty is known by its price. */
static fc_line_kind kind_by_price(const fc_wording *words, const fc_quote_line *line, cue found) {
    const fc_line_kind kind = found.matched != NULL ? found.matched->kind : FC_LINE_OTHER;
    const double each_usd = line->usd / fc_max(line->quantity, 1);
    size_t gpu_at = 0;
    const fc_preset_id gpu = fc_gpu_named(words, &gpu_at);
    const size_t noun_at = fc_wording_find(words, 0, words->count, server_nouns);
    const size_t brand_at = fc_wording_find(words, 0, noun_at, server_brands);
    const bool opens = gpu_at <= found.at || brand_at <= found.at || kind == FC_LINE_SERVER_PART ||
                       kind == FC_LINE_RACKS;
    if (kind == FC_LINE_SERVER || kind == FC_LINE_GPU || kind > FC_LINE_SUPPORT) {
        return kind;
    }
    if (gpu != 0 && opens) {
        const double counted = fc_gpus_counted(words);
        const double gpu_usd = each_usd / (counted > 0 ? counted : fc_usual_server_gpus(gpu));
        if (gpu_usd >= least_gpu_usd && gpu_usd <= most_gpu_usd &&
            (!is_service(kind) || line->quantity > 1)) {
            return FC_LINE_SERVER;
        }
        return kind == FC_LINE_OTHER ? FC_LINE_GPU : kind;
    }
    const bool opens_as_switch = fc_wording_find(words, 0, found.at, "switch") < found.at ||
                                 fc_find_switch_model(words, 0, found.at) < found.at;
    return is_service(kind) && opens_as_switch && each_usd > most_switch_support_usd &&
                   line->quantity > 1 && fc_wording_has(words, "port,ports,x")
               ? FC_LINE_SWITCH
               : kind;
}

static fc_line_kind kind_in_words(const fc_wording *words, const fc_quote_line *line) {
    const cue found = deciding_cue(words, line->usd / fc_max(line->quantity, 1));
    if (found.matched != NULL && found.matched->phrases == any_cable) {
        return kind_of_bare_cable(words);
    }
    return kind_by_price(words, line, found);
}

bool fc_line_kind_named(const char *name, fc_line_kind *kind) {
    for (*kind = 0; fc_line_kind_names[*kind] != NULL; ++*kind) {
        if (fc_text_same_name(name, fc_line_kind_names[*kind])) {
            return true;
        }
    }
    fc_wording words;
    words.count = 0;
    fc_wording_add(&words, name);
    const cue found = deciding_cue(&words, 0);
    *kind = found.matched != NULL ? found.matched->kind : FC_LINE_OTHER;
    return found.matched != NULL;
}

/* The network other than the compute one that these words name, or else `kind`. */
static fc_line_kind side_network(const fc_wording *words, fc_line_kind kind) {
    if (fc_wording_has(words, front_cues)) {
        return FC_LINE_FRONT_END;
    }
    const size_t at = fc_wording_find(words, 0, words->count, management_cues);
    const bool is_feature = fc_wording_is_at(words, at + 1, "port*") ||
                            fc_wording_is_at(words, at - 1, "internal,external,subnet,with");
    const bool is_fast = fc_wording_has(words, "400 g*,800 g*,ndr*,xdr*");
    return at < words->count && !is_feature && !is_fast ? FC_LINE_MANAGEMENT : kind;
}

/* The same parts serve storage and management, which the line or its section then says. */
static fc_line_kind kind_by_use(const fc_wording *words, const fc_quote_line *line,
                                fc_line_kind kind) {
    fc_wording section;
    section.count = 0;
    fc_wording_add(&section, line->section);
    const bool is_mixed = fc_wording_has(&section, compute_cues) ||
                          fc_wording_has(&section, "network* and,networking |,server* and");
    size_t at = 0;
    if (kind <= FC_LINE_OPTICAL_CABLE &&
        fc_wording_is_at(&section, 0, "spare*") + fc_wording_has(words, "| spare*,+ for spare*") >
            0) {
        return FC_LINE_SPARES;
    }
    if (fc_line_is_network(kind)) {
        const fc_line_kind own = side_network(words, kind);
        return fc_wording_has(words, compute_cues) ? kind
               : own != kind || is_mixed           ? own
                                                   : side_network(&section, kind);
    }
    if (kind > FC_LINE_SERVER_PART || fc_gpu_named(words, &at) != 0) {
        return kind;
    }
    const size_t clause = fc_wording_clause_end(words, 0);
    if (fc_wording_find(words, 0, clause, management_cues) < clause && kind == FC_LINE_SERVER) {
        return FC_LINE_MANAGEMENT;
    }
    if (!is_mixed && fc_wording_has(&section, "storage")) {
        return FC_LINE_STORAGE;
    }
    return !is_mixed && fc_wording_has(&section, management_cues) ? FC_LINE_MANAGEMENT : kind;
}

/* "Optional" counts as a clause of its own or at either end, and not as in "server, optional
 * rails". */
static bool is_offered_apart(const fc_wording *words, const char *section) {
    return fc_wording_is_at(words, 0, "optional,option |,alternative,alternate") ||
           fc_wording_has(words,
                          "| optional |,| not included |,not included in total,not in total") ||
           fc_wording_is_at(words, words->count - 1, "optional") ||
           fc_text_has_phrase(section, "optional,alternative*");
}

bool fc_line_read_kind(fc_quote_line *line) {
    fc_wording words;
    words.count = 0;
    fc_wording_add(&words, line->text);
    const bool is_stated = *line->stated_kind != '\0';
    line->kind_is_stated = is_stated && fc_line_kind_named(line->stated_kind, &line->kind);
    size_t at = 0;
    if (!line->kind_is_stated) {
        line->kind = line->usd < 0 ? FC_LINE_DISCOUNT
                                   : kind_by_use(&words, line, kind_in_words(&words, line));
    } else if (fc_text_same_name(line->stated_kind, "rack") && fc_gpu_named(&words, &at) != 0) {
        line->kind = FC_LINE_SERVER;
    } else if (fc_text_has_word("cable cables", line->stated_kind)) {
        const fc_line_kind own = kind_in_words(&words, line);
        line->kind = own > FC_LINE_FIBRE && fc_line_is_network(own) ? own : FC_LINE_FIBRE;
    }
    if (fc_line_is_network(line->kind) && fc_wording_is_at(&words, 0, "scale up")) {
        line->kind = FC_LINE_SCALE_UP;
    }
    fc_wording_add(&words, line->stated_kind);
    line->facts = fc_line_facts_of(&words, line->kind);
    line->facts.link = fc_preset_find(FC_PRESET_LINK, line->hardware);
    line->facts.gpus = line->gpus > 0 ? line->gpus : line->facts.gpus;
    line->facts.ports = line->ports > 0 ? line->ports : line->facts.ports;
    line->is_optional = !line->kind_is_stated && is_offered_apart(&words, line->section);
    return line->kind_is_stated == is_stated;
}
