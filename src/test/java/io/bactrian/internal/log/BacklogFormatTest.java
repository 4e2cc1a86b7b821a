package io.bactrian.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A backlog outlives the release that wrote it. */
class BacklogFormatTest {
    private static final Object[] VALUES = {
        null,
        Row.ABSENT,
        true,
        false,
        Long.MIN_VALUE,
        new BigDecimal("-1.10"),
        Float.NaN,
        -0.0,
        "é🐫\0",
        new byte[] {0, -1},
        LocalDate.of(-43, 3, 15),
        LocalTime.MAX,
        LocalDateTime.of(2025, 3, 30, 2, 30, 0, 1000),
        OffsetDateTime.parse("1969-12-31T23:59:59.5Z"),
        new UUID(-1, 1)
    };

    /** {@link #piece} in format 1. */
    private static final String STORED = """
            AlQINzczMRIwLzE2QjM3NDiAoKv++WIAAAC+AwxwdWJsaWMCdB4EYzAOREVDSU1BTAoEFHBvc3RncmVzcWwYbnVtZXJpYyg1LDIpBGMx
            CFRFWFQBAQAABGMyCFRFWFQBAQAABGMzCFRFWFQBAQAABGM0CFRFWFQBAQAABGM1CFRFWFQBAQAABGM2CFRFWFQBAQAABGM3CFRFWFQB
            AQAABGM4CFRFWFQBAQAABGM5CFRFWFQBAQAABmMxMAhURVhUAQEAAAZjMTEIVEVYVAEBAAAGYzEyCFRFWFQBAQAABmMxMwhURVhUAQEA
            AAZjMTQIVEVYVAEBAAAEYzQBAAACBgQI////////////AQoCkgQMgICA/A8O////////////ARAOw6nwn5CrABIEAP8U795ZFv7/95SS
            pScY0LLF/gzQDxoBgJTr3AMcAQICAAAAAgYECP///////////wEKApIEDICAgPwPDv///////////wEQDsOp8J+QqwASBAD/FO/eWRb+
            //eUkqUnGNCyxf4M0A8aAYCU69wDHAECAAACBgQI////////////AQoCkgQMgICA/A8O////////////ARAOw6nwn5CrABIEAP8U795Z
            Fv7/95SSpScY0LLF/gzQDxoBgJTr3AMcAQIEAAAAAgYECP///////////wEKApIEDICAgPwPDv///////////wEQDsOp8J+QqwASBAD/
            FO/eWRb+//eUkqUnGNCyxf4M0A8aAYCU69wDHAECAQYAAQE=""";

    private static Piece piece() {
        Shape shape = new Shape(
                "public",
                "t",
                IntStream.range(0, VALUES.length)
                        .mapToObj(i -> new Column(
                                "c" + i,
                                i == 0
                                        ? new ColumnType(Kind.DECIMAL, 5, 2, "postgresql", "numeric(5,2)")
                                        : ColumnType.of(Kind.TEXT)))
                        .toList(),
                List.of("c4"));
        Transaction transaction = new Transaction("7731", "0/16B3748", 1_700_000_000_000L, false);
        Row row = Row.of(shape, VALUES);
        return new Piece(
                42,
                transaction,
                List.of(
                        Change.insert(row, transaction),
                        Change.update(row, row, transaction),
                        Change.delete(row, transaction),
                        Change.truncate(shape, transaction)));
    }

    @Test
    void everyKindOfValueAndChangeComesBackFromFormatOne() {
        Piece read = new PieceCodec().decode(Base64.getMimeDecoder().decode(STORED));
        assertThat(read.sequence()).isEqualTo(42);
        assertThat(read.transaction()).isEqualTo(piece().transaction());
        assertThat(read.changes()).extracting(Change::operation).containsExactly(Operation.values());
        assertThat(read.changes())
                .extracting(Change::shape)
                .containsOnly(piece().changes().get(0).shape());
        Row row = read.changes().get(1).before();
        assertThat(IntStream.range(0, VALUES.length).mapToObj(row::value).toArray())
                .isEqualTo(VALUES);
    }

    @Test
    void whatIsWrittenTodayIsFormatOne() {
        assertThat(Base64.getEncoder().encodeToString(new PieceCodec().encode(piece())))
                .isEqualTo(STORED.replace("\n", ""));
    }

    @Test
    void originsAndForeignKeysThatWereOffAreKept() {
        Change plain = piece().changes().get(2);
        Transaction relayed = plain.transaction().from(List.of("east", "west"));
        Change change = Change.delete(plain.before(), relayed).withForeignKeysOff();
        PieceCodec codec = new PieceCodec();

        Change read = codec.decode(codec.encode(new Piece(1, relayed, List.of(change))))
                .changes()
                .get(0);

        assertThat(read.transaction()).isEqualTo(relayed);
        assertThat(read.operation()).isEqualTo(Operation.DELETE);
        assertThat(read.foreignKeysOff()).isTrue();
    }
}
