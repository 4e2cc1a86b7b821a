package io.bactrian.sources.internal.kafka;

import io.bactrian.ConfigurationException;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Which topics a source reads, and as which member of which consumer group.
 *
 * @param topics as the user wrote them
 * @param group null for one that is named after the pipeline
 * @param instance the id of a static member
 */
public record KafkaSubscription(
        String topics,
        Pattern pattern,
        @Nullable String group,
        @Nullable String instance) {
    public KafkaSubscription(String topics, boolean isPattern, @Nullable String group, @Nullable String instance) {
        this(topics, compile(topics, isPattern), group, instance);
    }

    private static Pattern compile(String text, boolean isPattern) {
        if (isPattern) {
            try {
                return Pattern.compile(text);
            } catch (PatternSyntaxException e) {
                throw new ConfigurationException(
                        "Cannot read the topic pattern " + text + ": " + e.getDescription() + ".");
            }
        } else if (!text.matches("[\\w.*-]+(, ?[\\w.*-]+)*")) {
            throw new ConfigurationException(
                    "Cannot read the topics " + text + ". List them with commas, with * for any"
                            + " characters, as in bactrian:kafka:shop.*, or set topicIsPattern=true.");
        }
        return Pattern.compile(text.replace(".", "\\.").replace("*", ".*").replaceAll(", ?", "|"));
    }
}
