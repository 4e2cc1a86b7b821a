package io.bactrian.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The processor time of the two servers and of the contender's own process, as Linux counts it. */
record CpuSeconds(double source, double target, double contender) {
    static final CpuSeconds UNKNOWN = new CpuSeconds(Double.NaN, Double.NaN, Double.NaN);

    private static final double TICKS_A_SECOND = 100;

    CpuSeconds since(CpuSeconds start) {
        return new CpuSeconds(source - start.source, target - start.target, contender - start.contender);
    }

    /** Of a process and its children, those that have ended too. It is 0 where there is no {@code /proc}. */
    static double of(ProcessHandle process) {
        return Stream.concat(Stream.of(process), process.children())
                        .mapToLong(CpuSeconds::ticks)
                        .sum()
                / TICKS_A_SECOND;
    }

    private static long ticks(ProcessHandle process) {
        try {
            String line = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
            String[] fields = line.substring(line.lastIndexOf(')') + 2).split(" ", -1);
            // utime, stime, cutime and cstime
            return IntStream.rangeClosed(11, 14)
                    .mapToLong(field -> Long.parseLong(fields[field]))
                    .sum();
        } catch (IOException hasJustEnded) {
            return 0;
        }
    }
}
