package io.bactrian.internal.pipeline;

import io.bactrian.ConfigurationException;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Shape;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.EntityCommands;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.internal.pipeline.entity.Limits;
import io.bactrian.internal.pipeline.entity.Notifier;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.entity.PipelineContext;
import io.bactrian.internal.pipeline.entity.PipelineStatus;
import io.bactrian.internal.pipeline.write.PipelineFeed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.Source;
import io.bactrian.spi.Notification;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Target;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One source written to one target, as those who start it and those who operate it see it. Any thread may call it.
 *
 * <p>A method that names an entity throws {@link NoSuchElementException} if there is none. A command throws
 * {@link ForbiddenException} unless this process holds the lease and has the target in reach.
 */
public final class Pipeline {
    private static final long BESIDE_MILLIS = 250;

    private final PipelineContext context;
    private final Source source;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Runner runner;
    private final Thread thread;

    /** Runs what goes on beside the pipeline's thread. */
    private final ScheduledExecutorService beside;

    public Pipeline(String name, Source source, Target target, TargetOptions options, Limits limits) {
        this.context = new PipelineContext(
                name,
                source,
                target,
                options,
                limits,
                new CommittedState(name, options),
                new Notifier(name),
                () -> stopping.getCount() > 0);
        this.source = source;
        this.runner = new Runner(context, source, stopping);
        this.thread = new Thread(runner, "bactrian-" + name);
        thread.setDaemon(true);
        this.beside = Executors.newScheduledThreadPool(2, work -> {
            Thread watcher = new Thread(work, "bactrian-" + name + "-check");
            watcher.setDaemon(true);
            return watcher;
        });
    }

    /**
     * Checks both sides, and starts the pipeline's thread. A pipeline starts once.
     *
     * @throws ConfigurationException if it cannot work as it is set up
     */
    public void start() {
        new Preflight(context, source).run();
        if (Stream.concat(Stream.of(options().defaults()), options().entities().values().stream())
                .anyMatch(EntityOptions::onlyLogsConflicts)) {
            context.notifier()
                    .raise(
                            Notification.Level.WARNING,
                            null,
                            "Conflicts are only logged",
                            "Where both inserts and updates are set to SKIP, a conflict changes nothing in the target. Look for them in bactrian_exceptions.");
        }
        thread.start();
        repeat(new StallWatch(context, runner));
        source.verifier().ifPresent(verifier -> repeat(new SelfCheck(context, verifier, runner)));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // both tasks report their own failures
    private void repeat(Runnable task) {
        beside.scheduleWithFixedDelay(task, BESIDE_MILLIS, BESIDE_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Stops the thread, and lets go of the lease. A write that is not committed by then comes again at the next start. */
    public void stop() throws InterruptedException {
        stopping.countDown();
        beside.shutdown();
        thread.join(5_000);
        beside.shutdownNow();
        thread.interrupt();
        thread.join(10_000);
        beside.awaitTermination(5, TimeUnit.SECONDS);
    }

    public String name() {
        return context.name();
    }

    public Target target() {
        return context.target();
    }

    public TargetOptions options() {
        return context.options();
    }

    public PipelineStatus status() {
        return context.committed().status();
    }

    /** Whether this process holds the lease and has the target in reach. */
    public boolean writes() {
        return runner.writer() != null;
    }

    /** By name, without those that the route no longer selects and that have nothing left to write. */
    public List<EntityStatus> entities() {
        return context.committed().entities.values().stream()
                .filter(entity -> !entity.deselected || entity.backlog > 0)
                .map(context.committed()::status)
                .toList();
    }

    public EntityStatus entity(String name) {
        return context.committed().status(context.committed().entity(name));
    }

    /** The newest thousand, newest first. */
    public List<Notification> notifications() {
        return context.notifier().recent();
    }

    /** Raises a notification. */
    public void say(Notification.Level level, @Nullable String entity, String title, String message) {
        context.notifier().raise(level, entity, title, message);
    }

    /** Hands each later notification to a listener, on the thread that raises it. */
    public void listen(Consumer<Notification> listener) {
        context.notifier().listen(listener);
    }

    /** Lets a stopped or paused entity run again. {@code once} is for the transaction that it stopped on. */
    public void resume(String entity, Rules.@Nullable Once once) {
        resume(entity, once, null);
    }

    /**
     * Resumes an entity only if it is still stopped on the exception record that the operator saw.
     *
     * @param record null to resume it whatever it is stopped on
     * @throws ForbiddenException if that record no longer blocks
     */
    public void resume(String entity, Rules.@Nullable Once once, @Nullable Long record) {
        AtomicBoolean blocks = new AtomicBoolean();
        command(entity, (pending, edited) -> {
            blocks.set(record == null || (record > 0 && record == edited.blockingRecord));
            if (blocks.get()) {
                EntityCommands.resume(pending, edited, once);
            }
        });
        if (!blocks.get()) {
            throw new ForbiddenException("Record " + record + " no longer blocks " + entity
                    + ", so nothing was resumed. Look at the entity again.");
        }
    }

    public void pause(String entity) {
        command(entity, EntityCommands::pause);
    }

    /** Sets the strategy for the next write and after restarts; null goes back to the route's. */
    public void strategy(String entity, @Nullable InsertConflictStrategy strategy) {
        command(entity, (pending, edited) -> EntityCommands.strategy(pending, edited, strategy));
    }

    /** Starts a verify of an entity, unless one is waiting or under way. Its result shows in the entity's status. */
    public void verify(String entity) {
        String name = context.committed().entity(entity).name();
        if (source.verifier().isEmpty()) {
            throw new ForbiddenException(
                    "The source of " + name() + " cannot be read a second time, so " + name + " cannot be verified.");
        } else if (writer().writesOnly()) {
            throw new ForbiddenException(
                    "\"" + target().name() + "\" is only written to, so " + name + " cannot be verified.");
        }
        requireSelected(name);
        context.committed().verifying.add(name);
    }

    /** Takes a new snapshot of an entity, and lets it run again. Rows that the source lacks stay. */
    public void reload(String entity) {
        reload(entity, false);
    }

    /** With {@code delete}, the reload also removes the rows that the source lacks, and records each as REMOVED. */
    public void reload(String entity, boolean delete) {
        if (source.partitioned()) {
            throw new ForbiddenException(
                    "The pipeline " + name() + " reads topics, and has no table to take a snapshot of. Reload "
                            + context.committed().entity(entity).name() + " in the pipeline that writes them.");
        } else if (!source.copies()) {
            throw new ForbiddenException("The source of " + name() + " takes no snapshot on request, so "
                    + context.committed().entity(entity).name()
                    + " cannot be reloaded. That needs a bactrian: source.");
        } else if (!context.committed().entity(entity).copy.done()) {
            throw new ForbiddenException("The snapshot of " + entity + " is not complete yet.");
        } else if (delete && writer().writesOnly()) {
            throw new ForbiddenException(
                    "\"" + target().name()
                            + "\" is only written to, so the rows that the source lacks cannot be found. Reload without delete.");
        }
        requireSelected(entity);
        command(entity, (pending, edited) -> EntityCommands.reloadOnRequest(pending, edited, delete));
    }

    private void requireSelected(String entity) {
        if (context.committed().entity(entity).deselected) {
            throw new ForbiddenException("The source's include and exclude options no longer select " + entity + ".");
        }
    }

    /**
     * Runs an operator's work between two writes, and raises the message that it returns, if not empty. The work is given the shape
     * of the entity's changes, and uses a session of its own, so its failure is not the pipeline's.
     */
    public void intervene(String entity, String title, Function<Shape, String> work) {
        AtomicReference<RuntimeException> failure = new AtomicReference<>();
        AtomicReference<String> said = new AtomicReference<>();
        command(entity, (pending, edited) -> {
            try {
                // A command runs again when another process was faster, but its work is done once.
                String message = said.get();
                message =
                        message != null ? message : work.apply(edited.written != null ? edited.written : edited.shape);
                said.set(message);
                if (!message.isEmpty()) {
                    pending.say(Notification.Level.INFO, entity, title, message);
                }
            } catch (RuntimeException e) {
                failure.set(e);
            }
        });
        if (failure.get() != null) {
            throw failure.get();
        }
    }

    private PipelineFeed writer() {
        PipelineFeed writer = runner.writer();
        PipelineStatus status = status();
        if (writer == null) {
            throw new ForbiddenException(
                    "The pipeline " + name() + " is " + status.phase() + ", so this process cannot change it now."
                            + (status.phase() == Phase.STANDBY
                                    ? " Ask the process that holds the lease."
                                    : status.error() == null ? "" : " " + status.error()));
        }
        return writer;
    }

    private void command(String entity, BiConsumer<PendingState, Entity> work) {
        Entity known = context.committed().entity(entity);
        try {
            writer().command(known.name(), work);
        } catch (OutageException | RefusalException e) {
            throw new ForbiddenException("The command may not have been stored. " + e.getMessage());
        }
    }
}
