package io.bactrian.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatePatternTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            M/d/yyyy            | 3/4/2024               | 2024-03-04
            d.M.uuuu            | 03.04.2024             | 2024-04-03
            d-MMM-yy            | 4-MAR-24               | 2024-03-04
            M/d/yyyy[ h:mm a]   | 3/4/2024 1:05 pm       | 2024-03-04T13:05
            M/d/yyyy[ h:mm a]   | 3/4/2024               | 2024-03-04
            d.M.yyyy H:mm XXX   | 4.3.2024 1:00 +02:00   | 2024-03-03T23:00Z
            M/d/yyyy            | 2/30/2024              |
            M/d/yyyy            | 3/4/24                 |
            M/d/yyyy            | 3/4/2024 10:00         |
            """)
    void readsWhatThePatternSaysAndNoMore(String pattern, String text, String value) {
        assertThat(DatePattern.of(pattern).read(text).map(Object::toString).orElse(null))
                .isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mm/dd/yyyy", "DD.MM.YYYY", "M/d", "M/d/yyyy h:mm", "%Y-%m-%d {"})
    void aPatternThatGivesNoWholeValueIsRefused(String pattern) {
        assertThatThrownBy(() -> DatePattern.of(pattern)).hasMessageContainingAll("dateFormat", pattern, "yyyy");
    }
}
