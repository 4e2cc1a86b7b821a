package io.bactrian.app.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.app.Rest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OperatorTextTest {
    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "007", "1e5", "1/2", "TRUE", "'quoted"})
    void whatASpreadsheetWouldEvaluateGetsAnApostrophe(String value) {
        assertThat(Csv.text(value)).isEqualTo("\"'" + value + "\"");
    }

    @Test
    void otherTextIsOnlyQuoted() {
        assertThat(Csv.text("true \"to\", =form\n")).isEqualTo("\"true \"\"to\"\", =form\n\"");
    }

    @Test
    void aSnapshotIsShownAgainstItsEstimateIfItHasOne() {
        assertThat(StatusCommand.snapshot(
                        Rest.json("{\"rows\":2500,\"estimatedRows\":10000,\"percent\":25,\"secondsLeft\":7500}")))
                .isEqualTo("copying, 2,500 of about 10,000 rows (25%), about 2 h 5 min left.");
        assertThat(StatusCommand.snapshot(Rest.json("{\"reload\":true,\"rows\":7,\"estimatedRows\":null}")))
                .isEqualTo("reloading, 7 rows.");
    }
}
