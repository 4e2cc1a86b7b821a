package io.bactrian.camel.relational;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Debezium's Db2 connector, on an imitation of the server. */
class Db2ImitationTest extends ChangeTablesContract<Db2Imitation> {
    @Override
    protected Db2Imitation open() {
        return new Db2Imitation();
    }

    @Test
    void whatIsNotCapturedIsNamedWithItsRemedy() {
        origin.create("notes", "id int primary key, body clob");
        origin.create("flags", "id int primary key, flag boolean");
        origin.create("grown", "id int primary key");
        origin.run("alter table shop.grown add later int");
        origin.run("create table shop.plain (id int primary key)");
        assertThat(String.join("\n", findings("")))
                .contains(
                        "INFO snapshot.isolation.mode=repeatable_read",
                        "neither TRUNCATE nor LOAD",
                        "The column BODY of SHOP.NOTES is not carried")
                .contains(
                        "ERROR SHOP.FLAGS has the BOOLEAN column",
                        "ERROR SHOP.GROWN has other columns",
                        "CALL ASNCDC.ADDTABLE('SHOP', 'PLAIN')");
        assertThat(findings("additionalProperties.snapshot.isolation.mode=read_uncommitted")
                        .get(0))
                .startsWith("WARNING")
                .contains("no consistency");
        assertThat(findings("cdcControlSchema=ASN"))
                .anyMatch(finding -> finding.matches("ERROR .*no table ASN.IBMSNAP_REGISTER.*"));
        assertThat(refusal(() -> findings("db2Platform=ZOS"))).contains("bactrian:kafka:");
    }
}
