package io.bactrian.sources.internal.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GtidsTest {
    private static final String A = "0a000000-0000-0000-0000-000000000001";
    private static final String B = "fb000000-0000-0000-0000-000000000002";

    @Test
    void equalSetsOfMySqlHaveOneText() {
        Gtids gtids = Gtids.parse(B + ":1-3:5", false);
        gtids.add(A + ":1");
        assertThat(gtids.text()).isEqualTo(Gtids.normalize(A + ":1,\n" + B + ":1-3:5"));
        gtids.add(B + ":4");
        assertThat(gtids.text()).isEqualTo(A + ":1-1," + B + ":1-5");
        assertThat(Gtids.normalize("")).isEmpty();
    }

    @Test
    void aSetWithTagsIsUnknown() {
        assertThat(Gtids.normalize(A + ":1-3:batch:1")).isEqualTo(Gtids.UNKNOWN);
    }

    @Test
    void aSetOfMySqlIsWithinOneThatHasEachOfItsTransactions() {
        Gtids holed = Gtids.parse(A + ":1-3:5-9", false);
        assertThat(Gtids.parse("", false).isWithin(holed)).isTrue();
        assertThat(Gtids.parse(A + ":2-3:6", false).isWithin(holed)).isTrue();
        assertThat(Gtids.parse(A + ":1-5", false).isWithin(holed)).isFalse();
        assertThat(Gtids.parse(B + ":1", false).isWithin(holed)).isFalse();
    }

    @Test
    void mariaDbKeepsTheLastOfEachDomainWhoeverWroteIt() {
        Gtids gtids = Gtids.parse("1-7-20,0-1-9", true);
        gtids.add("0-2-10");
        assertThat(gtids.text()).isEqualTo("0-2-10,1-7-20");
        assertThat(Gtids.parse("0-1-9", true).isWithin(gtids)).isTrue();
        assertThat(gtids.isWithin(Gtids.parse("0-1-9,1-7-20", true))).isFalse();
        assertThat(gtids.isWithin(Gtids.parse("0-2-10", true))).isFalse();
    }
}
