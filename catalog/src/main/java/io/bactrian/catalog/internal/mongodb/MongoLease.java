package io.bactrian.catalog.internal.mongodb;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.empty;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.ne;
import static com.mongodb.client.model.Updates.inc;
import static com.mongodb.client.model.Updates.set;
import static io.bactrian.catalog.internal.mongodb.StateCollection.TEXT;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.client.model.Updates;
import io.bactrian.catalog.internal.state.StoredText;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.PipelineRecord;
import io.bactrian.spi.RefusalException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.Document;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pipeline's lease and checkpoint. Two transactions that write one document abort each other, so the heartbeat and
 * each writer have a document of their own. Taking the lease writes them all, which fences every one of them.
 */
final class MongoLease {
    private static final Logger LOG = LoggerFactory.getLogger(MongoLease.class);
    private static final int HEARTBEAT = -1;
    private static final int WRITERS = 65;
    private static final String EPOCH = "epoch";
    private static final String WRITER = "writer";

    private final MongoLink link;
    private final StateCollection pipelines;
    private final StateCollection fences;
    private int writer = HEARTBEAT;

    MongoLease(MongoLink link, StateCollection pipelines, StateCollection fences) {
        this.link = link;
        this.pipelines = pipelines;
        this.fences = fences;
    }

    Optional<PipelineRecord> read() {
        return pipelines.find(empty()).stream()
                .findFirst()
                .flatMap(pipeline -> fences.find(eq(WRITER, HEARTBEAT)).stream()
                        .findFirst()
                        .map(heart -> new PipelineRecord(
                                pipeline.getLong(EPOCH),
                                heart.getLong("beat"),
                                StoredText.readNullable(pipeline.get("owner")),
                                StoredText.readStrings(pipeline.get("checkpoint")))));
    }

    boolean acquire(@Nullable PipelineRecord seen, String owner) {
        try {
            if (seen == null) {
                pipelines.insert(List.of(new Document(EPOCH, 1L)
                        .append("owner", TEXT.bounded(owner))
                        .append("checkpoint", "{}")));
                fences.save(IntStream.range(HEARTBEAT, WRITERS)
                        .mapToObj(each ->
                                new Document(WRITER, each).append(EPOCH, 1L).append("beat", 0L))
                        .toList());
                return true;
            } else if (!fences.update(
                    and(eq(WRITER, HEARTBEAT), eq(EPOCH, seen.epoch()), eq("beat", seen.beat())), inc(EPOCH, 1L))) {
                return false;
            } else if (seen.owner() != null && !seen.owner().equals(owner)) {
                endSessions();
            }
            fences.update(ne(WRITER, HEARTBEAT), inc(EPOCH, 1L), Updates.unset("session"));
            return pipelines.update(eq(EPOCH, seen.epoch()), inc(EPOCH, 1L), set("owner", TEXT.bounded(owner)));
        } catch (RefusalException e) {
            if (e.isDuplicate()) {
                return false;
            }
            throw e;
        } catch (OutageException e) {
            if (e.getCause() instanceof MongoCommandException conflict
                    && conflict.getErrorCodeName().equals("WriteConflict")) {
                return false;
            }
            throw e;
        }
    }

    /** The transactions of a process that died would keep their locks for a minute. */
    private void endSessions() {
        List<BsonDocument> sessions = fences.distinct("session", String.class, empty()).stream()
                .map(BsonDocument::parse)
                .filter(session ->
                        !session.equals(link.reading().getServerSession().getIdentifier()))
                .toList();
        try {
            if (!sessions.isEmpty()) { // with none, the command ends all of the user's sessions
                link.admin().runCommand(new BsonDocument("killSessions", new BsonArray(sessions)));
            }
        } catch (MongoException e) {
            LOG.debug("Cannot end the sessions of the lease's last holder", e);
        }
    }

    void enlist(long epoch, int number) {
        writer = number;
        fences.update(
                and(eq(WRITER, writer), eq(EPOCH, epoch)),
                set("session", link.reading().getServerSession().getIdentifier().toJson()));
        link.commit();
    }

    boolean renew(long epoch) {
        return fences.update(and(eq(WRITER, writer), eq(EPOCH, epoch)), inc("beat", 1L));
    }

    void release(long epoch) {
        pipelines.update(eq(EPOCH, epoch), set("owner", null));
    }

    boolean checkpoint(long epoch, Map<String, String> checkpoint) {
        // An update that changes nothing would take no lock.
        return pipelines.update(eq(EPOCH, epoch), set("checkpoint", TEXT.json(checkpoint)), inc("writes", 1L));
    }
}
