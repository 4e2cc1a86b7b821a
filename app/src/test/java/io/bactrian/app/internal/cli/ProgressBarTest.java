package io.bactrian.app.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProgressBarTest {
    @Test
    void fillsWithTheRowsButIsNeverFullOnAnEstimate() {
        assertThat(ProgressBar.line("public.t", 5_000, 10_000))
                .isEqualTo("[############------------] 50%  5,000 rows  public.t");
        assertThat(ProgressBar.line("public.t", 30, 10)).contains("#-] 99%");
        assertThat(ProgressBar.line("a\nb", 7, 0)).contains("[---", " 0%").hasLineCount(1);
    }
}
