package io.bactrian.routes;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;

/** Runs example files, and closes what a test has opened, last first. */
abstract class ExampleSupport {
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    <T extends AutoCloseable> T closing(T resource) {
        resources.push(resource);
        return resource;
    }

    Running run(String file, Properties properties) throws Exception {
        Running running = closing(new Running(properties));
        running.start(Running.file(file));
        return running;
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!resources.isEmpty()) {
            resources.pop().close();
        }
    }
}
