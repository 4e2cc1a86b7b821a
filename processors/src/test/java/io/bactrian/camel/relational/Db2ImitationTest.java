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
                        "ERROR SHOP.NOTES has the column BODY, which cannot be carried")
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

    @Test
    void aDeleteAndAnInsertThatAreNoUpdateKeepTheirPlaces() {
        String parent = table("parent");
        String child = table("child");
        target.execute(
                "alter table parent add unique (v)", "alter table child add foreign key (v) references parent (v)");
        insert(parent, 1, 5);
        insert(child, 1);
        startWatching(FAIL, "");
        seen.clear();

        // Nothing follows it, and the event with the highest number is not the last.
        origin.execute(
                "delete from " + child + " where id = 1",
                "insert into " + parent + " values (2, 'v2')",
                "insert into " + child + " values (1, 'v2')");
        expect("select * from child", "1|v2");
        origin.execute("delete from " + parent + " where id = 5", "insert into " + parent + " values (6, 'v6')");
        expect("select id from parent order by 1", "1", "2", "6");
        assertThat(seen)
                .map(change -> change.operation() + " " + change.shape().table())
                .containsExactly("DELETE CHILD", "INSERT PARENT", "INSERT CHILD", "DELETE PARENT", "INSERT PARENT");

        // Each new key is taken until the next row has left it.
        String t = name("child");
        origin.execute("insert into " + t + " values (2, 'v2')");
        origin.execute("update " + t + " set id = id + 1, v = 'v6'");
        expect("select * from child order by 1", "2|v6", "3|v6");
        expectNoConflict();
        assertThat(entity("child").warning()).contains("TRUNCATE or LOAD", "verifyEvery");
    }
}
