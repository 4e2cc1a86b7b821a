package io.bactrian.sources.internal.mongodb;

import io.bactrian.ConfigurationException;
import java.time.Instant;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonTimestamp;
import org.jspecify.annotations.Nullable;

/**
 * A place in the oplog, stored as {@code seconds.increment} and, after a slash, the token.
 *
 * @param token the change stream's resume token; null for the place after all that happened at {@code time}
 */
record OplogPosition(BsonTimestamp time, @Nullable String token) {
    /** A token begins with this byte and its cluster time. */
    private static final String TIMESTAMP_TAG = "82";

    static OplogPosition of(BsonDocument resumeToken) {
        if (!(resumeToken.get("_data") instanceof BsonString data)
                || !data.getValue().startsWith(TIMESTAMP_TAG)) {
            throw new ConfigurationException("The source's resume tokens are not those of MongoDB, so its snapshot"
                    + " cannot be joined to its changes. Use MongoDB 6.0 or later.");
        }
        return new OplogPosition(
                new BsonTimestamp(Long.parseUnsignedLong(data.getValue(), 2, 18, 16)), data.getValue());
    }

    static OplogPosition parse(String text) {
        if (!text.matches("\\d+\\.\\d+(/\\w+)?")) {
            throw new ConfigurationException("The pipeline's position " + text
                    + " is none of MongoDB's, so its state belongs to another source. Give the route another id.");
        }
        String[] parts = text.split("[./]", -1);
        return new OplogPosition(
                new BsonTimestamp(Integer.parseUnsignedInt(parts[0]), Integer.parseUnsignedInt(parts[1])),
                parts.length > 2 ? parts[2] : null);
    }

    static String text(BsonTimestamp time) {
        return Integer.toUnsignedString(time.getTime()) + "." + Integer.toUnsignedString(time.getInc());
    }

    Instant instant() {
        return Instant.ofEpochSecond(Integer.toUnsignedLong(time.getTime()));
    }

    @Override
    public String toString() {
        return text(time) + (token == null ? "" : "/" + token);
    }
}
