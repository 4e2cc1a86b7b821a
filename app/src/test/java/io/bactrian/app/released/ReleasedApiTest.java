package io.bactrian.app.released;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Holds the public classes, the options, the Kamelets, the command line and REST to what was released. */
public class ReleasedApiTest {
    private static final Path RELEASED = Path.of("src/test/resources/io/bactrian/app/released/surface.txt");

    /** At a release, {@code target/surface.txt} takes the place of the file that is checked in. */
    @Test
    void nothingThatWasReleasedIsBroken() throws Exception {
        Set<String> now = Surface.read();
        Files.write(Path.of("target", "surface.txt"), now);
        Set<String> released = Set.copyOf(Files.readAllLines(RELEASED));
        assertThat(released).contains("endpoint | option insertConflictStrategy takes SKIP");
        assertThat(Surface.breaks(released, now))
                .as("Add and deprecate, and give a new method of an interface a default")
                .isEmpty();
    }

    public interface Released {
        String kept(int id);

        List<String> retyped();

        void removed();
    }

    public interface Grown extends Released {
        default void added() {}
    }

    public interface Broken {
        String kept(int id);

        List<Object> retyped();

        void added();
    }

    @Test
    void aBreakWouldBeFoundAndAnAdditionWouldNot() throws Exception {
        assertThat(Surface.breaks(facts(Released.class), facts(Grown.class))).isEmpty();
        assertThat(Surface.breaks(facts(Released.class), facts(Broken.class)))
                .contains(
                        "gone: T | public removed(): void",
                        "gone: T | public retyped(): List<String>",
                        "new: T | requires added()")
                .noneMatch(line -> line.contains("kept"));
    }

    private static Set<String> facts(Class<?> type) throws Exception {
        return TypeFacts.of(type).stream().map(fact -> "T | " + fact).collect(Collectors.toSet());
    }
}
