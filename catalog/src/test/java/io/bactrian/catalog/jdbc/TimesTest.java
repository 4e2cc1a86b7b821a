package io.bactrian.catalog.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.Values;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DATE      | 2025-03-30                       | 2025-03-30
            DATE      | 0044-03-15 BC                    | -0043-03-15
            DATE      | 5874897-12-31                    | +5874897-12-31
            DATE      | 2025-03-30 02:30:00              | 2025-03-30
            TIME      | 02:30:00.000001                  | 02:30:00.000001
            TIME      | 02:30                            | 02:30
            TIMESTAMP | 2025-03-30 02:30:00              | 2025-03-30T02:30
            TIMESTAMP | 2025-03-30T02:30:01.123456789    | 2025-03-30T02:30:01.123456789
            TIMESTAMP | 0001-01-01 00:00:00.5 BC         | 0000-01-01T00:00:00.500
            TIMESTAMP | 2025-03-30                       | 2025-03-30T00:00
            INSTANT   | 2025-03-30 02:30:00+02           | 2025-03-30T00:30Z
            INSTANT   | 2025-03-30 02:30:00.25 -05:30    | 2025-03-30T08:00:00.250Z
            INSTANT   | 0044-03-15 12:00:00+00:53:28 BC  | -0043-03-15T11:06:32Z
            INSTANT   | 2025-03-30 02:30:00              | 2025-03-30T02:30Z
            INSTANT   | 2025-03-30T02:30:00Z             | 2025-03-30T02:30Z
            """)
    void readsWhatServersWriteAndWhatItWritesItself(Kind kind, String text, String iso) {
        Object value = Times.parse(text, kind);
        assertThat(value).isEqualTo(Values.parse(iso, kind)).isNotInstanceOf(String.class);
        assertThat(Times.parse(Times.text(value, "+00"), kind)).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DATE      | infinity
            DATE      | 0000-00-00
            DATE      | 2025-02-30
            DATE      | 2025-03-3
            DATE      | ''
            TIME      | 24:00:00
            TIME      | 838:59:59
            TIMESTAMP | -infinity
            TIMESTAMP | 2025-03-30 02:30:00.1234567890
            TIMESTAMP | 2025-03-30 02:30:00 or so
            INSTANT   | 2025-03-30 02:30:00+2
            INSTANT   | 2025-03-30 02:30:00+19
            """)
    void whatNoClassCanExpressStaysText(Kind kind, String text) {
        assertThat(Times.parse(text, kind)).isEqualTo(text);
    }
}
