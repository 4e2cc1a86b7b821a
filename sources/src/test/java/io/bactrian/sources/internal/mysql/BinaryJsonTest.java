package io.bactrian.sources.internal.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinaryJsonTest {
    private static String text(String hex) {
        return BinaryJson.text(HexFormat.of().parseHex(hex.replace(" ", "")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~~                                              | null
            04 00                                           | null
            04 01                                           | true
            04 02                                           | false
            05 ffff                                         | -1
            06 ffff                                         | 65535
            07 00000080                                     | -2147483648
            08 ffffffff                                     | 4294967295
            09 0000000000000080                             | -9223372036854775808
            0a ffffffffffffffff                             | 18446744073709551615
            0c 06 c3a9 f09f90ab                             | "é🐫"
            0c 06 22 5c 0a 09 01 2f                         | "\\"\\\\\\n\\t\\u0001/"
            00 0000 0400                                    | {}
            00 0100 0c00 0b00 0100 05 0700 61               | {"a": 7}
            02 0200 0e00 04 0100 07 0a00 70110100           | [true, 70000]
            02 0100 0b00 02 0700 0000 0400                  | [[]]
            03 01000000 0d000000 07 70110100                | [70000]
            01 01000000 16000000 13000000 0100 0c 14000000 6b 01 76 | {"k": "v"}
            0f f6 04 03 02 81 0a                            | 1.10
            0f fd 02 6869                                   | "hi"
            0f 0f 02 cafe                                   | "base64:type15:yv4="
            """)
    void eachKindOfValueIsWrittenAsTheServerWritesIt(String hex, String json) {
        assertThat(text(hex)).isEqualTo(json);
    }

    @ParameterizedTest
    @CsvSource({
        "1,1.0",
        "-0.0,-0.0",
        "0.1,0.1",
        "1e14,100000000000000.0",
        "1e15,1e15",
        "1e-15,0.000000000000001",
        "1e-16,1e-16",
        "2e23,2e23",
        "4.9e-324,5e-324"
    })
    void aDoubleHasItsFewestDigits(double value, String json) {
        byte[] binary = ByteBuffer.allocate(9)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) 11)
                .putDouble(value)
                .array();
        assertThat(BinaryJson.text(binary)).isEqualTo(json);
    }

    @Test
    void timesHaveSixDigitsAndMayBeNegative() {
        long day = (2015L * 13 + 1) << 22 | 15 << 17;
        assertThat(time(10, day << 24)).isEqualTo("\"2015-01-15\"");
        assertThat(time(12, (day | 23 << 12 | 24 << 6 | 25) << 24 | 7)).isEqualTo("\"2015-01-15 23:24:25.000007\"");
        assertThat(time(11, -((100L << 12 | 2 << 6 | 3) << 24 | 400_000))).isEqualTo("\"-100:02:03.400000\"");
    }

    private static String time(int type, long packed) {
        return BinaryJson.text(ByteBuffer.allocate(11)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(new byte[] {15, (byte) type, 8})
                .putLong(packed)
                .array());
    }

    @Test
    void aLongTextHasALengthOfSeveralBytes() {
        assertThat(text("0c ac02" + "78".repeat(300))).isEqualTo('"' + "x".repeat(300) + '"');
    }

    @Test
    void whatIsDamagedIsRefused() {
        assertThatThrownBy(() -> text("0d 00")).hasMessageContaining("unknown type 13");
        assertThatThrownBy(() -> text("0c 05 61")).isInstanceOf(IndexOutOfBoundsException.class);
    }
}
