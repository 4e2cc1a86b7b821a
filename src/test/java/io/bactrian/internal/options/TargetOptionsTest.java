package io.bactrian.internal.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.ConfigurationException;
import io.bactrian.InsertConflictStrategy;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TargetOptionsTest {
    private static TargetOptions parse(String... pairs) {
        Map<String, String> given = new LinkedHashMap<>();
        Stream.of(pairs).map(pair -> pair.split("=", 2)).forEach(pair -> given.put(pair[0], pair[1]));
        return TargetOptions.parse(given, text -> change -> text);
    }

    @Test
    void anEntityInheritsWhatItDoesNotSet() {
        TargetOptions options = parse(
                "insertConflictStrategy= skip",
                "constant.region=EU",
                "entity.db.a.b.constant.table=x",
                "entity.db.a.b.keyColumns=region , id");
        assertThat(options.of("db.a.b").insertConflictStrategy()).isEqualTo(InsertConflictStrategy.SKIP);
        assertThat(options.of("db.a.b").constants()).isEqualTo(Map.of("region", "EU", "table", "x"));
        assertThat(options.of("db.a.b").keyColumns()).containsExactly("region", "id");
        assertThat(options.of("db.other").constants()).isEqualTo(Map.of("region", "EU"));
    }

    @ParameterizedTest
    @CsvSource({"0, PT0S", "1500, PT1.5S", "1h30m, PT1H30M", "250ms, PT0.25S", "2 D, PT48H", "PT5M, PT5M", "None,"})
    void durations(String text, Duration expected) {
        assertThat(parse("outageTimeout=" + text).outageTimeout()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"10GB, 10737418240", "500 mb, 524288000", "1KiB, 1024", "20000000000, 20000000000"})
    void sizes(String text, long expected) {
        assertThat(parse("backlogLimit=" + text).backlogLimit()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            outageTimeout=soon     | a duration such as
            outageTimeout=-1s      | a duration such as
            backlogLimit=0         | a size such as
            backlogLimit=1.5GB     | a size such as
            createTables=yes       | It takes true, false
            table=                 | is empty
            table=${name}          | ${schema} and ${table}
            constants.region=EU    | Did you mean constant.region?
            entity.orders=SKIP     | entity.<name>.<option>
            D=                     | RAW(...)
            """)
    void aMistakeIsNamed(String option, String words) {
        assertThatThrownBy(() -> parse(option))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(words);
    }
}
