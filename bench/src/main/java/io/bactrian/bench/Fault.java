package io.bactrian.bench;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** What the crash harness does to a pipeline under load. */
enum Fault {
    /** {@code kill -9}. The next process has other options. */
    KILL(36),
    SOURCE_CRASH(15),
    TARGET_CRASH(15),
    /** The target takes a commit, and the connection is cut in place of the answer. */
    LOST_COMMIT(30),
    /** The process is frozen until a second one has taken the lease, and then wakes. */
    FREEZE(4);

    /** Of a hundred faults. A freeze is rare because it has to outlast the lease. */
    private final int share;

    Fault(int share) {
        this.share = share;
    }

    static List<Fault> draw(int count, long seed) {
        List<Fault> urn = Stream.of(values())
                .flatMap(fault -> Collections.nCopies(fault.share, fault).stream())
                .toList();
        return new Random(seed).ints(count, 0, urn.size()).mapToObj(urn::get).toList();
    }
}
