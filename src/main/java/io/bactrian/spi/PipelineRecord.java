package io.bactrian.spi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's lease and checkpoint.
 *
 * @param epoch rises whenever the lease changes hands; every write is refused unless it names the current one
 * @param beat rises while the owner lives
 * @param owner the process that holds the lease; null once it has let go
 */
public record PipelineRecord(
        long epoch, long beat, @Nullable String owner, Map<String, String> checkpoint) {}
