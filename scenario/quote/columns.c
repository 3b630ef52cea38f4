#include "scenario/quote/columns.h"

#include <string.h>

#include "core/numeric.h"
#include "scenario/quote/wording.h"

enum { MOST_HEADING_WORDS = 8 };

static const char money[] = "price,cost,amount,total,subtotal,extended,ext,extension,msrp,rrp,list,"
                            "net,each,value,usd,eur,preis,einzelpreis,st\xC3\xBC"
                            "ckpreis,gesamt*,listenpreis,nettopreis,netto,betrag,summe,prix,"
                            "montant,unit rate";
static const char of_all[] = "total,subtotal,extended,ext,extension,amount,value,line,gesamt*,"
                             "betrag,summe,montant";
static const char of_one[] = "unit,each,ea,einzel*,st\xC3\xBC"
                             "ck*,unitaire";
static const char listed[] = "list,msrp,rrp,gross,listenpreis,before,retail,catalog*";
static const char net[] = "net,netto*,after,discounted,your,sale,sell,selling,customer,offer*,"
                          "quoted,special,final";
static const char discount[] = "discount,disc,dsc,rabatt,nachlass,remise,off,savings";

/* The first that matches holds. */
static const struct {
    fc_column_role role;
    const char *phrases;
} plain_roles[] = {
    {FC_HOLDS_KIND, "kind"},
    {FC_HOLDS_CURRENCY, "currency,curr,w\xC3\xA4hrung"},
    {FC_HOLDS_GPUS, "gpus"},
    {FC_HOLDS_PORTS, "ports,radix,port count"},
    {FC_HOLDS_QUANTITY, "quantit*,qty,qt\xC3\xA9,qte,menge,anzahl,units,pcs,count,stk"},
    {FC_HOLDS_DESCRIPTION, "descr*,desc,bezeichnung,beschreibung,artikelbe*,designation,"
                           "d\xC3\xA9signation,details,specification*,product name,item name"},
    {FC_HOLDS_PART_NUMBER, "part n*,part #,product n*,product #,product code,item code,sku,p n,pn,"
                           "mpn,model,artikeln*,art nr,feature code,r\xC3\xA9"
                           "f*"},
    {FC_HOLDS_CATEGORY, "category,section,group,type,kategorie"},
    {FC_HOLDS_HARDWARE, "hardware,preset"},
    {FC_HOLDS_ITEM, "item,part,component,product,name,equipment,artikel,article"},
    {FC_HOLDS_NOTE, "note,notes,comment*,remark*"},
    {FC_HOLDS_TERM, "term,duration,laufzeit"},
    {FC_HOLDS_PER, "per,unit,uom"},
};

static fc_column_role money_role(const fc_wording *words) {
    const bool is_of_one = fc_wording_has(words, of_one);
    if (!is_of_one && fc_wording_has(words, of_all)) {
        return fc_wording_has(words, listed) ? FC_HOLDS_LIST_TOTAL : FC_HOLDS_TOTAL;
    }
    return fc_wording_has(words, listed) ? FC_HOLDS_LIST_PRICE
           : fc_wording_has(words, net)  ? FC_HOLDS_NET_PRICE
           : is_of_one                   ? FC_HOLDS_UNIT_PRICE
                                         : FC_HOLDS_PRICE;
}

fc_column_role fc_column_role_of(const char *heading) {
    fc_wording words;
    words.count = 0;
    fc_wording_add(&words, heading);
    const bool is_taxed = fc_wording_has(&words, "tax,vat,mwst,ttc,brutto") &&
                          !fc_wording_has(&words, "ex,excl*,before,without,pre,zzgl,net");
    if (words.count > MOST_HEADING_WORDS || is_taxed ||
        fc_wording_has(&words, "weight,power,date,year,source,valid*,basis")) {
        return FC_HOLDS_NOTHING;
    }
    if (fc_wording_has(&words, discount) && !fc_wording_has(&words, "after,before,net,nach")) {
        return FC_HOLDS_DISCOUNT;
    }
    if (fc_wording_has(&words, money) && !fc_wording_has(&words, "qty,quantity,gpus,ports")) {
        return money_role(&words);
    }
    for (size_t i = 0; i < FC_COUNT_OF(plain_roles); i++) {
        if (fc_wording_has(&words, plain_roles[i].phrases)) {
            return plain_roles[i].role;
        }
    }
    return FC_HOLDS_NOTHING;
}

static fc_quote_columns no_columns(void) {
    fc_quote_columns columns;
    for (size_t role = 0; role < FC_COLUMN_ROLES; role++) {
        columns.at[role] = -1;
    }
    return columns;
}

/* Of two columns with one role the first holds, but for totals, which follow what they sum, and a
 * discount in percent. "Item" beside "Product" is the line's number. */
static void place(fc_quote_columns *columns, const char *heading, size_t index) {
    const fc_column_role role = fc_column_role_of(heading);
    if (role == FC_HOLDS_ITEM && columns->at[role] >= 0 && columns->at[FC_HOLDS_DESCRIPTION] < 0) {
        columns->at[FC_HOLDS_DESCRIPTION] = (int)index;
    }
    const bool replaces =
        role == FC_HOLDS_TOTAL ||
        (role == FC_HOLDS_DESCRIPTION && fc_text_has_phrase(heading, "descr*")) ||
        (role == FC_HOLDS_QUANTITY && fc_text_has_phrase(heading, "total,ext*")) ||
        (role == FC_HOLDS_DISCOUNT && strchr(heading, '%') != NULL);
    if (columns->at[role] < 0 || replaces) {
        columns->at[role] = (int)index;
    }
}

fc_quote_columns fc_quote_columns_of(const fc_sheet *sheet) {
    fc_quote_columns columns = no_columns();
    size_t count = 0;
    const fc_sheet_column *headings = fc_sheet_columns(sheet, &count);
    for (size_t i = 0; i < count; i++) {
        place(&columns, headings[i].title, i);
    }
    return columns;
}

bool fc_quote_columns_suffice(const fc_quote_columns *columns) {
    const int *at = columns->at;
    bool has_money = false;
    for (size_t role = FC_HOLDS_LIST_PRICE; role < FC_COLUMN_ROLES; role++) {
        has_money |= at[role] >= 0;
    }
    return has_money && (at[FC_HOLDS_DESCRIPTION] >= 0 || at[FC_HOLDS_ITEM] >= 0 ||
                         at[FC_HOLDS_PART_NUMBER] >= 0 || at[FC_HOLDS_KIND] >= 0);
}

bool fc_quote_heading_is_known(const char *heading) {
    return fc_column_role_of(heading) >= FC_HOLDS_GPUS;
}

/* A title such as "Customer name: X, Total: 5" has labels too, but they end in colons or stand
 * beside numbers. */
bool fc_quote_row_is_header(const char *const *cells, size_t count) {
    fc_quote_columns columns = no_columns();
    for (size_t i = 0; i < count; i++) {
        if (strpbrk(cells[i], ":0123456789") == NULL) {
            place(&columns, cells[i], i);
        }
    }
    return fc_quote_columns_suffice(&columns);
}
