package io.bactrian.sources.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.source.SnapshotProgress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotMeterTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1200 | 4800    | 10000 | 1,200 of about 4,800 rows (25%), 30 s left
            1200 | 4800    | 60000 | 1,200 of about 4,800 rows (25%), 3 min left
            1000 | 1000000 | 10000 | 1,000 of about 1,000,000 rows (0%), 2 h 47 min left
            0    | 4800    | 0     | 0 of about 4,800 rows (0%)
            5000 | 4800    | 10000 | 5,000 rows
            5000 | 0       | 10000 | 5,000 rows
            """)
    void theTimeLeftIsToldOnlyWhereTheEstimateAllows(int rows, long estimate, long millis, String line) {
        assertThat(SnapshotMeter.describe(SnapshotProgress.FIRST
                        .estimated(estimate)
                        .advanced("k", rows)
                        .took(millis)))
                .isEqualTo(line);
    }
}
