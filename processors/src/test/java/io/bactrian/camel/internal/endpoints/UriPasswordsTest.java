package io.bactrian.camel.internal.endpoints;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UriPasswordsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x:y?a=1&password=#a&b%41&c=2              | x:y?a=1&c=2               | {password=RAW(#a&b%41)}
            x:y?dbPassword=RAW(a)&b)&c=RAW(d&e)       | x:y?c=RAW(d&e)            | {dbPassword=RAW(a)&b)}
            x:y?dbPassword=RAW(a&b=c)                 | x:y                       | {dbPassword=RAW(a&b=c)}
            x:y?secretKey=a&b&entity.s.café.table=t   | x:y?entity.s.café.table=t | {secretKey=RAW(a&b)}
            x:y?password=plain&c=2                    | x:y?password=plain&c=2    | {}
            x:y?password=RAW{a)&b=c}&d=1              | x:y?password=RAW{a)&b=c}&d=1 | {}
            x:y?url=RAW(z?u=1&password=a&b)&c=2       | x:y?url=RAW(z?u=1&password=a&b)&c=2 | {}
            x:y?table=a&b                             | x:y?table=a&b             | {}
            """)
    void aPasswordRunsToTheNextOption(String uri, String rest, String taken) {
        Map<String, Object> options = new HashMap<>();

        assertThat(UriPasswords.extract(uri, options)).isEqualTo(rest);
        assertThat(options).hasToString(taken);
    }
}
