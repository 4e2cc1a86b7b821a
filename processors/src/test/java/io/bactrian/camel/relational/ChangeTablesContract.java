package io.bactrian.camel.relational;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.audit.Verification;
import io.bactrian.sources.internal.capture.CaptureReader;
import io.bactrian.spi.Session;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What holds where a capture program fills change tables, shown by holding an imitated one back. */
abstract class ChangeTablesContract<T extends CapturingImitation> extends RelationalSourceContract<T> {
    @Test
    void aRowThatComesTwiceIsNoConflictButOneThatTheTargetHeldIs() {
        String t = table("t");
        insert(t, 1, 2, 3);
        origin.create("tally", "n int");
        origin.create("still", "n int");
        origin.execute("insert into " + name("still") + " values (1), (1)");
        target.execute("insert into t values (6, 'kept')");
        origin.lagUntilTheSnapshotEnds(() ->
                origin.execute("update " + t + " set v = 'late' where id = 4", "delete from " + t + " where id = 3"));
        insert(t, 4, 5, 6);
        origin.execute(
                "delete from " + t + " where id in (1, 5)",
                "update " + t + " set id = 7 where id = 2",
                "insert into " + name("tally") + " values (1)");
        startWatching("insertConflictStrategy=SKIP&updateMissingStrategy=FAIL&deleteMissingStrategy=FAIL", "");

        expect("select * from t order by 1", "4|late", "6|kept", "7|v2");
        expect("select count(*) from bactrian_exceptions where kind <> 'error'", "1");
        assertThat(seen).allMatch(change -> change.transaction().snapshot());
        assertThat(entity("still").error()).isNull();
        assertThat(seen)
                .filteredOn(change -> change.entity().equals(name("still")))
                .hasSize(2);
        expectStop("tally", "has no key", "Reload it");
    }

    @Test
    void verifyFindsDriftAndAReloadMendsIt() {
        String t = table("t");
        insert(t, 1, 2);
        start(FAIL);
        insert(t, 3);
        expect("select count(*) from t", "3");
        target.execute("update t set v = 'drift' where id = 1");
        PipelineEnds wiring = Pipelines.of(context).wirings().get(0);
        List<String> found = new ArrayList<>();
        try (CaptureReader reader = new CaptureReader(wiring.source());
                Session session = wiring.target().open();
                Verification verification = new Verification(id, session, wiring.options(), reader)) {
            verification.run((entity, rows, total) -> {});
            verification.differences(each -> found.add(each.key() + " " + each.kind() + " " + each.reason()));
        }
        assertThat(found).containsExactly("{id=1} DIFFERENT UNEXPLAINED");
        pipeline().reload(t);
        expect("select v from t order by id", "v1", "v2", "v3");
        expectNoConflict();
    }

    @Test
    void aRefusedLoginIsSaidWithoutThePassword() {
        assertThat(refusal(() -> route(origin.uri().replace("p&ss", "s3cret"), route -> route.to(targetUri("")))))
                .contains("as cdc", "Check databaseUser")
                .doesNotContain("s3cret");
    }

    protected List<String> findings(String options) {
        return Findings.of(context, sourceUri(options));
    }
}
