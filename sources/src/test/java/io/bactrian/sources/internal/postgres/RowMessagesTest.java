package io.bactrian.sources.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.CopyLine;
import io.bactrian.internal.source.UndecodableException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An inserted row that keeps its line has the values that parsing it at once gives. */
class RowMessagesTest {
    private static final List<String> PIECES = List.of("\\", "\t", "\n", "\r", "N", ".", "\b", "é", "🐫", " ", "t");

    /** The log has the columns a, hidden and b, of which b is NOT NULL. */
    private final RowMessages messages = new RowMessages(
            new LoggedTable(
                    1,
                    "public",
                    "t",
                    'd',
                    Stream.of("a", "hidden", "b")
                            .map(name -> new LoggedTable.Field(false, name, 25, -1))
                            .toList()),
            new Shape(
                    "public",
                    "t",
                    Stream.of("a", "b")
                            .map(name -> new Column(name, ColumnType.of(ColumnType.Kind.TEXT)))
                            .toList(),
                    List.of()),
            null,
            ServerText.of("UTF8"),
            List.of(1));

    private Row read(char type, byte[]... values) {
        ByteBuffer message = ByteBuffer.allocate(1 << 17).put((byte) 'N').putShort((short) values.length);
        for (byte[] value : values) {
            message = value == null
                    ? message.put((byte) 'n')
                    : message.put((byte) 't').putInt(value.length).put(value);
        }
        return messages.read((byte) type, message.flip(), new Transaction("1", "", 0, false))
                .after();
    }

    private Row insert(String a, String b) {
        return read('I', a.getBytes(UTF_8), null, b == null ? null : b.getBytes(UTF_8));
    }

    private static byte[] text(Random dice) {
        return IntStream.range(0, dice.nextInt(4))
                .mapToObj(i -> PIECES.get(dice.nextInt(PIECES.size())))
                .collect(Collectors.joining())
                .getBytes(UTF_8);
    }

    @Test
    void aLineHasTheValuesOfItsMessage() {
        Random dice = new Random(1);
        for (int i = 0; i < 3000; i++) {
            byte[][] values = {dice.nextInt(5) == 0 ? null : text(dice), text(dice), text(dice)};
            Row kept = read('I', values);
            byte[] line = CopyLine.of(kept).take().clone();

            assertThat(kept).isEqualTo(read('U', values));
            assertThat(CopyLine.of(kept).take()).as("the line, once parsed").isEqualTo(line);
        }
    }

    @Test
    void aRowThatNeedsALookIsParsedAtOnce() {
        assertThat(messages.relaxed(insert("a", null))).containsExactly("b");
        assertThat(CopyLine.of(insert("a".repeat(CopyLine.MAX_BYTES), "b"))).isNull();
        assertThatThrownBy(() -> read('I', new byte[] {(byte) 0xC3}, null, new byte[0]))
                .isInstanceOf(UndecodableException.class);
    }

    @Test
    void linesAreKeptOnlyWhileTheTargetTakesThem() {
        List<CopyLine> kept = Stream.generate(() -> insert("a", "b"))
                .limit(2000)
                .filter(row -> row.get("a").equals("a") && CopyLine.of(row) != null)
                .map(CopyLine::of)
                .toList();
        assertThat(kept).hasSizeBetween(2, 100);

        kept.get(0).take();
        assertThat(CopyLine.of(insert("a", "b"))).isNotNull();
    }
}
