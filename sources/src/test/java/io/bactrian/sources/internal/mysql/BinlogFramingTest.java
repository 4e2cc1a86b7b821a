package io.bactrian.sources.internal.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

class BinlogFramingTest {
    private static final int FULL_PACKET = 0xFFFFFF;
    private static final int OVERHEAD = 1 + BinlogEvent.HEADER_BYTES + 4;

    private final ByteArrayOutputStream wire = new ByteArrayOutputStream();

    /** Sends an insert whose body has some bytes. */
    private void send(int size, int damage) {
        ByteBuffer message = ByteBuffer.allocate(size + OVERHEAD).order(ByteOrder.LITTLE_ENDIAN);
        message.put(5, (byte) 30).putInt(10, size + OVERHEAD - 1);
        CRC32 sum = new CRC32();
        sum.update(message.array(), 1, size + BinlogEvent.HEADER_BYTES);
        message.putInt(message.capacity() - 4, (int) sum.getValue() + damage);
        for (int at = 0; at <= message.capacity(); at += FULL_PACKET) {
            int length = Math.min(FULL_PACKET, message.capacity() - at);
            wire.writeBytes(ByteBuffer.allocate(4)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(length)
                    .array());
            wire.write(message.array(), at, length);
        }
    }

    private List<BinlogEvent> read(int count) throws Exception {
        List<BinlogEvent> events = new ArrayList<>();
        BinlogFraming framing = new BinlogFraming(1 << 20, events::add);
        framing.expectChecksums(true);
        BinlogPackets packets = new BinlogPackets(new ByteArrayInputStream(wire.toByteArray()), () -> {});
        while (events.size() < count) {
            packets.nextEvent();
            framing.read(packets);
        }
        return events;
    }

    @Test
    void anEventThatIsTooLargeIsPassedWithoutBeingHeld() throws Exception {
        send(FULL_PACKET - OVERHEAD, 0);
        send(FULL_PACKET, 0);
        send(7, 0);
        List<BinlogEvent> events = read(3);
        assertThat(events)
                .extracting(event -> event.oversize)
                .containsExactly((long) FULL_PACKET - OVERHEAD, (long) FULL_PACKET, 0L);
        assertThat(events).extracting(event -> event.body.length).containsExactly(1 << 16, 1 << 16, 7);
    }

    @Test
    void aWrongChecksumIsDamage() {
        send(7, 1);
        assertThatThrownBy(() -> read(1)).isInstanceOf(BinlogFraming.DamagedException.class);
    }
}
