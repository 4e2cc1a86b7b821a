package io.bactrian.internal.pipeline.entity;

import io.bactrian.Change;
import io.bactrian.internal.Ids;
import io.bactrian.internal.apply.StopException;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.spi.ExceptionRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides which parts of a write go to their tables, and which to the backlog. An entity is diverted from the start of
 * a transaction on, so its part of a transaction is never split. It is held when a change of its own depends, through a
 * foreign key, on an entity that has a backlog by that transaction; the same transaction counts, because a deferred
 * check or a cascade lets a child's change come before its parent's.
 */
public final class Admission {
    private final Bindings bindings;
    private final PendingState pending;
    private final Map<String, Long> divertedFrom = new HashMap<>();
    private final Map<String, Long> backloggedFrom = new LinkedHashMap<>();
    private final Map<String, StopException> stops;
    private final List<StopException> effective = new ArrayList<>();

    /** {@code stops} are those that earlier attempts at this write ran into, by entity. */
    public Admission(Bindings bindings, PendingState pending, Map<String, StopException> stops) {
        this.bindings = bindings;
        this.pending = pending;
        this.stops = stops;
    }

    /** Says that none of an entity's changes may be written now. */
    public void block(Entity entity) {
        divertedFrom.put(entity.name(), Long.MIN_VALUE);
        if (entity.backlog > 0) {
            backloggedFrom.put(entity.name(), entity.backlogFrom);
        }
    }

    /** Goes through the write, and notes in the draft who stops and who is held. */
    public void decide(Iterable<Piece> pieces) {
        Stream.concat(divertedFrom.keySet().stream(), stops.keySet().stream())
                .forEach(name -> bindings.table(pending.entity(name).shape));
        if (!bindings.relations().isEmpty() && !(divertedFrom.isEmpty() && stops.isEmpty())) {
            Map<String, Set<String>> needs = new LinkedHashMap<>();
            long sequence = 0;
            for (Piece piece : pieces) {
                if (piece.sequence() != sequence) {
                    decide(sequence, needs);
                    sequence = piece.sequence();
                }
                piece.changes()
                        .forEach(change ->
                                gather(change, needs.computeIfAbsent(change.entity(), unused -> new HashSet<>())));
            }
            decide(sequence, needs);
        }
        stops.values().forEach(this::stop);
    }

    private void gather(Change change, Set<String> tables) {
        Binding binding = divertedFrom.containsKey(change.entity()) || Unreadable.is(change.shape())
                ? null
                : bindings.find(change.shape()).orElse(null);
        if (binding != null && !binding.table().foreignKeys().isEmpty()) {
            tables.addAll(binding.dependencies(change));
        }
    }

    /** {@code needs}: for each entity in the transaction, the tables that its changes depend on. */
    private void decide(long sequence, Map<String, Set<String>> needs) {
        stops.values().stream().filter(stop -> stop.sequence() <= sequence).forEach(this::stop);
        boolean again = true;
        while (again) {
            again = false;
            needs.keySet().stream()
                    .filter(divertedFrom::containsKey)
                    .forEach(name -> backloggedFrom.putIfAbsent(name, sequence));
            for (Map.Entry<String, Set<String>> entity : needs.entrySet()) {
                Optional<String> other = divertedFrom.containsKey(entity.getKey())
                        ? Optional.empty()
                        : backlogged(entity.getValue(), sequence);
                if (other.isPresent()) {
                    divertedFrom.put(entity.getKey(), sequence);
                    pending.hold(entity.getKey(), other.get());
                    again = true;
                }
            }
        }
        needs.clear();
    }

    private Optional<String> backlogged(Set<String> tables, long sequence) {
        return tables.isEmpty()
                ? Optional.empty()
                : backloggedFrom.entrySet().stream()
                        .filter(entry -> entry.getValue() <= sequence)
                        .map(Map.Entry::getKey)
                        .filter(name -> bindings.table(pending.entity(name).shape)
                                .filter(table -> tables.contains(table.id()))
                                .isPresent())
                        .findFirst();
    }

    private void stop(StopException stop) {
        if (divertedFrom.putIfAbsent(stop.shape().entity(), stop.sequence()) == null) {
            pending.stop(stop.shape().entity(), stop.getMessage());
            effective.add(stop);
        }
    }

    public boolean passes(String entity, long sequence) {
        return sequence < divertedFrom(entity);
    }

    /** The first transaction of an entity that is not written. */
    public long divertedFrom(String entity) {
        return divertedFrom.getOrDefault(entity, Long.MAX_VALUE);
    }

    /** The records of the rows that stop entities in this write, numbered after those of the changes before them. */
    public List<ExceptionRecord> records() {
        List<ExceptionRecord> records = effective.stream()
                .flatMap(stop -> stop.record().stream())
                .map(found -> new ExceptionRecord(
                        Ids.next(),
                        found.entity(),
                        Instant.now(),
                        found.kind(),
                        found.resolution(),
                        found.key(),
                        found.incomingRow(),
                        found.existingRow(),
                        found.statement(),
                        found.error(),
                        found.transactionId(),
                        found.sourcePosition()))
                .toList();
        records.forEach(pending::blockOn);
        return records;
    }
}
