package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.bactrian.testkit.Database;
import io.bactrian.testkit.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs docs/tutorial.md: its SQL and its commands, with the test's servers in place of the page's. */
class TutorialTest {
    @TempDir
    Path folder;

    private final String page;
    private final List<String> commands;

    TutorialTest() throws IOException {
        page = Files.readString(Path.of("../docs/tutorial.md"));
        commands = blocks("sh").stream()
                .flatMap(block -> block.replace("\\\n", " ").lines())
                .filter(line -> line.startsWith("bactrian "))
                .toList();
    }

    private List<String> blocks(String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    @Test
    void fourCommandsTakeAMySqlShopToPostgreSql() throws Exception {
        assertThat(commands)
                .extracting(command -> command.split(" ", -1)[1])
                .startsWith("init", "check", "run", "cutover");
        try (Shop shop = new Shop(folder, Product.MYSQL, Product.POSTGRESQL)) {
            shop.source.execute(blocks("sql").get(0).strip().split("(?m);$"));
            List<String> said = new ArrayList<>();
            said.add(finish(shop, commands.get(0)));
            said.add(finish(shop, commands.get(1)));
            try (Jvm pipeline = start(shop, commands.get(2) + " --port 0")) {
                pipeline.url();
                shop.expect("select count(*) from orders", "2");
                shop.source.execute("update orders set state = 'paid' where id = 2");
                said.add(finish(shop, commands.get(3)));
                said.add(pipeline.terminate().exits(0).out() + pipeline.said());
            }
            finish(shop, commands.get(4));

            String output = String.join("", said).replace(shop.source.name(), "shop");
            blocks("text").stream()
                    .flatMap(String::lines)
                    .filter(line -> !line.strip().equals("..."))
                    .forEach(line -> assertThat(output).contains(line));
            assertThat(output).doesNotContain(shop.source.password(), "Exception");

            assertThat(shop.target.rows(blocks("sql").get(1).lines().findFirst().orElseThrow()))
                    .containsExactly("3|new");
            assertThat(shop.target.rows("select state from orders where id = 2"))
                    .containsExactly("paid");
            assertThatIllegalStateException()
                    .isThrownBy(() -> shop.target.execute("insert into orders (customer_id, total) values (9, 1)"));
        }
    }

    private String finish(Shop shop, String command) throws Exception {
        try (Jvm jvm = start(shop, command)) {
            Outcome outcome = jvm.end().exits(0);
            return outcome.out() + outcome.err();
        }
    }

    private Jvm start(Shop shop, String command) throws IOException {
        String[] words = Stream.of(command.split(" +"))
                .skip(1)
                .map(word -> word.startsWith("'jdbc:mysql")
                        ? url(shop.source)
                        : word.startsWith("'jdbc:postgresql") ? url(shop.target) : word)
                .toArray(String[]::new);
        return new Jvm(
                folder,
                Map.of("SOURCE_PASSWORD", shop.source.password(), "TARGET_PASSWORD", shop.target.password()),
                words);
    }

    private static String url(Database database) {
        return database.jdbcUrl().replaceFirst("\\?.*", "") + "?user=" + database.user() + "&password="
                + database.password();
    }
}
