package io.bactrian.sim;

import io.bactrian.spi.BacklogRecord;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Notification;
import io.bactrian.spi.PipelineRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All that a simulated target holds: rows, and one pipeline's state. */
final class Store {
    Db db;
    PipelineRecord pipeline;
    final Map<String, EntityRecord> entities = new TreeMap<>();
    final List<BacklogRecord> backlog = new ArrayList<>();
    final List<ExceptionRecord> exceptions = new ArrayList<>();
    final List<Notification> notifications = new ArrayList<>();
    final List<Map.Entry<String, byte[]>> journal = new ArrayList<>();

    Store(Db db) {
        this.db = db;
    }

    Store copy() {
        Store copy = new Store(db.copy());
        copy.pipeline = pipeline;
        copy.entities.putAll(entities);
        copy.backlog.addAll(backlog);
        copy.exceptions.addAll(exceptions);
        copy.notifications.addAll(notifications);
        copy.journal.addAll(journal);
        return copy;
    }
}
