package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.spi.Notification;
import io.bactrian.testkit.MongoServer;
import io.bactrian.testkit.Proxy;
import io.bactrian.testkit.Requirement;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** The console in a real Chromium. Each page that it passes is saved in target/screenshots. */
class ConsoleTest {
    private static final String MARKUP = "<img src=x><b>Bao</b>";
    private static ChromeDriver browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void open() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(program("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--window-size=1280,1000",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(program("chromedriver").toFile())
                        .build(),
                options);
    }

    private static Path program(String name) {
        return Requirement.program(name)
                .orElseThrow(() -> Requirement.missing("The console's tests need " + name + " on the PATH"));
    }

    @AfterAll
    static void quit() {
        if (browser != null) {
            browser.quit();
        }
    }

    @AfterEach
    void leave() {
        browser.get("about:blank");
        browser.manage().logs().get(LogType.BROWSER);
    }

    @Test
    void fromAStopThroughBothRowsAndSkipToARunningEntityByKeyboard() throws Exception {
        try (Shop shop = new Shop(folder).both("create table payments(id bigint primary key, payer text, amount int)");
                Host host = new Host()) {
            shop.target.execute("insert into payments values (9007199254740993, '" + MARKUP + "', 5)");
            Rest rest = host.start(shop, "insertConflictStrategy: FAIL");
            browser.get(rest.url());
            expect("main", "public.payments", "Running");
            shop.source.execute("insert into payments values (1, 'Amina', 1), (9007199254740993, 'Boris', 5)");
            expect(".notice.bad", "public.payments is stopped", "23505");
            save("pipelines");

            press(By.linkText("public.payments"), Keys.ENTER);
            expect(".comparison", "9007199254740993");
            expect("tr.differs", "payer", "Boris", MARKUP);
            assertThat(browser.findElements(By.cssSelector("tr.differs, main img, main b")))
                    .hasSize(1);
            save("entity");

            press(By.cssSelector("input[value=FAIL]"), Keys.ARROW_UP);
            expect("#save", "Save");
            assertThat(browser.switchTo().activeElement().getDomAttribute("value"))
                    .isEqualTo("SKIP");
            press(By.id("save"), Keys.ENTER);
            expect("main", "overrides the route");
            press(By.id("resume"), Keys.ENTER);
            expect(".heading", "Running");
            shop.expect("select payer from payments order by id", "Amina", MARKUP);

            press(By.linkText("Its exceptions"), Keys.ENTER);
            expect("tbody", "Duplicate key", "Skipped", "Resumed", "{id=9007199254740993}");
            save("exceptions");
            press(By.linkText("Compare rows"), Keys.ENTER);
            press(By.id("apply"), Keys.ENTER);
            expect("dialog", "Apply?");
            save("exception");
            press(By.id("confirm"), Keys.ENTER);
            expect(".heading", "Applied");
            assertThat(browser.switchTo().activeElement().getTagName()).isEqualTo("main");
            shop.expect("select payer from payments order by id", "Amina", "Boris");
            assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
        }
    }

    @Test
    void notificationsAreFilteredAndMarkedAndAWarningStandsByTheStrategy() throws Exception {
        try (Shop shop = new Shop(folder);
                Host host = new Host()) {
            shop.source.execute("create table t(id int primary key)");
            shop.target.execute("create table t(id int)");
            browser.get(host.start(shop).url() + "#/entity/" + shop.name + "/public.t");
            expect(".notice.warn", "UPSERT cannot take effect");
            new Actions(browser)
                    .doubleClick(browser.findElement(By.id("pause")))
                    .perform();
            expect(".heading", "Paused");
            press(By.id("reload"), Keys.SPACE);
            expect("dialog", "It is paused, and this resumes it", "Also remove the rows");
            save("reload");
            press(By.id("confirm"), Keys.ESCAPE);
            assertThat(browser.switchTo().activeElement().getDomAttribute("id")).isEqualTo("reload");

            press(By.partialLinkText("Notifications"), Keys.ENTER);
            expect(".feed", "Entity public.t paused", "No enforced key");
            expect("nav .count", "2");
            press(By.cssSelector(".feed button"), Keys.ENTER);
            expect("nav .count", "1");
            save("notifications");
            press(By.id("filter-level"), "E");
            expect("main", "No notification matches");
            browser.navigate().refresh();
            expect("nav .count", "1");
            press(By.id("read-all"), Keys.ENTER);
            press(By.id("filter-level"), "A");
            expect("li.unread", "No enforced key");
            press(By.id("read-all"), Keys.ENTER);
            Shop.eventually()
                    .until(() ->
                            browser.findElements(By.cssSelector("nav .count")).isEmpty());

            press(By.linkText("Catalog"), Keys.ENTER);
            expect("main", "insertConflictStrategy", "It depends on the table", "PostgreSQL", "Supported");
            save("catalog");
            host.close();
            expect("#bar", "does not answer");
        }
    }

    @Test
    void asksForTheTokenAndHidesAStrategyThatCannotApply() throws Exception {
        try (Shop shop = new Shop(folder).both("create table t(id int primary key)");
                Host host = new Host().set("bactrian.api.token", "open-sesame")) {
            browser.get(host.load(shop, "route.yaml", shop.yaml("product: " + AppendOnly.ID))
                    .url());
            press(By.name("token"), "open-barley" + Keys.ENTER);
            expect("main", "That token was refused");
            press(By.name("token"), "open-sesame" + Keys.ENTER);
            expect("tbody", "does not apply");

            press(By.linkText("public.t"), Keys.ENTER);

            expect("main", "Counts");
            assertThat(browser.findElement(By.tagName("main")).getText()).doesNotContain("On duplicate key");
        }
    }

    @Test
    void recordsAreSearchedAndAppliedBySelectionAndAllAtOnce() throws Exception {
        try (Shop shop = new Shop(folder)
                        .both("create table t(id int primary key, v text)", "create table other(id int primary key)");
                Host host = new Host()) {
            shop.target.execute("insert into t select g, 'local' from generate_series(1, 120) g");
            shop.source.execute("insert into t select g, 'new' from generate_series(1, 120) g");
            browser.get(host.start(shop, "insertConflictStrategy: SKIP").url());
            expect("tbody", "public.other");
            press(By.id("filter-find"), "ic.t");
            Shop.eventually()
                    .until(() ->
                            browser.findElements(By.cssSelector("tbody tr")).size() == 1);
            press(By.linkText("Exceptions"), Keys.ENTER);
            expect("#total", "120 records");
            browser.findElement(By.cssSelector("option[value=SKIPPED]")).click();
            press(By.id("older"), Keys.ENTER);
            expect("tbody", "{id=70}");
            press(By.cssSelector("tbody tr:last-child td:last-child a"), Keys.ENTER);
            expect("h1", "{id=21}");
            browser.navigate().back();
            expect("tbody", "{id=70}");
            assertThat((Number) browser.executeScript("return scrollY")).isNotEqualTo(0L);
            assertThat(browser.switchTo().activeElement().getText()).isEqualTo("Compare rows");
            browser.navigate().back();
            browser.navigate().back();
            Shop.eventually()
                    .until(() -> ""
                            .equals(browser.findElement(By.id("filter-resolution"))
                                    .getDomProperty("value")));

            press(By.id("filter-key"), "id=7" + Keys.ENTER);
            expect("#total", "1 record");
            press(By.id("tick-page"), Keys.SPACE);
            confirm("apply-selected", "Apply 1 record?");
            expect("#toast", "1 record applied");
            expect("tbody", "{id=7}", "Applied");
            browser.navigate().back();
            expect("#total", "120 records");
            assertThat(browser.findElement(By.id("filter-key")).getDomProperty("value"))
                    .isEmpty();

            shop.target.execute("update t set v = 'changed' where id = 9", "insert into t values (500, 'local')");
            press(By.id("apply-all"), Keys.ENTER);
            expect("dialog", "Apply 119 records?");
            shop.source.execute("insert into t values (500, 'unseen')");
            shop.expect("select count(*) from bactrian_exceptions", "121");
            press(By.id("confirm"), Keys.ENTER);
            expect("#toast", "118 records applied, 1 refused");
            expect("main .notice.warn", "{id=9}", "has changed since");
            save("settled");
            shop.expect("select v, count(*) from t group by v order by v", "changed|1", "local|1", "new|119");
            assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
        }
    }

    @Test
    void twoOperatorsOnOneStopOfMongoDbActOnlyOnWhatEachSaw() throws Exception {
        MongoDatabase database = MongoServer.replicaSet().newDatabase();
        MongoCollection<Document> documents = database.getCollection("t");
        documents.insertMany(
                List.of(new Document("_id", 1).append("v", "one"), new Document("_id", 2).append("v", "two")));
        String first = browser.getWindowHandle();
        try (Shop shop = new Shop(folder);
                Host host = new Host()) {
            shop.source.execute("create table t(id int primary key, v text)");
            String route = shop.yaml(
                    "insertConflictStrategy: FAIL",
                    "connectionUriString: " + MongoServer.replicaSet().uri(),
                    "database: " + database.getName());
            Rest rest = host.load(
                            shop, "route.yaml", route.replace("bactrian:jdbc:warehouse", "bactrian:mongodb:documents"))
                    .streaming();
            shop.source.execute("insert into t values (1, 'a'), (3, 'c')", "insert into t values (2, 'b')");
            rest.expect("entities/public.t", "/backlog", "3");
            rest.post("exceptions/dismiss");
            String page = rest.url() + "#/entity/" + shop.name + "/public.t";
            browser.get(page);
            expect("tr.differs", "one");
            press(By.id("upsert-once"), Keys.ENTER);
            expect("dialog", "holds 2 changes", "=1}");

            browser.switchTo().newWindow(WindowType.WINDOW).get(page);
            press(By.id("skip-once"), Keys.ENTER);
            expect("dialog", "Skip once?");
            new Actions(browser)
                    .doubleClick(browser.findElement(By.id("confirm")))
                    .perform();
            expect("tr.differs", "two");
            browser.close();

            browser.switchTo().window(first);
            press(By.id("confirm"), Keys.ENTER);
            expect("#toast", "no longer blocks");
            expect("tr.differs", "two");
            assertThat(documents.find().sort(new Document("_id", 1)).map(found -> found.get("v")))
                    .containsExactly("one", "two", "c");

            confirm("skip-once", "holds 1 change of");
            expect("#toast", "Resumed");
            press(By.linkText("Its exceptions"), Keys.ENTER);
            expect("#total", "4 records");
            press(By.id("filter-key"), "2" + Keys.ENTER);
            expect("#total", "2 records");
            confirm("apply-all", "Apply 1 record?");
            expect("#toast", "1 record applied");
            assertThat(documents.find().sort(new Document("_id", 1)).map(found -> found.get("v")))
                    .containsExactly("one", "b", "c");
        } finally {
            browser.switchTo().window(first);
        }
    }

    @Test
    void differencesCanBeSeenOnAPhoneAndNothingLooksWellThatIsNot() throws Exception {
        try (Shop shop = new Shop(folder)
                        .both("create table customers(id int primary key, name text, note text, story text)");
                Proxy target = shop.target.newProxy();
                Host host = new Host()) {
            String story = "repeat('Once upon a time. ', 200) || '%s' || repeat(' And so on.', 200)";
            shop.target.execute("insert into customers values (1, 'Amina', '', " + story.formatted("camel") + ")");
            shop.source.execute("insert into customers values (1, 'Amina  ', null, " + story.formatted("horse") + ")");
            String route = shop.yaml("insertConflictStrategy: FAIL")
                    .replace(shop.target.jdbcUrl(), shop.target.jdbcUrl(target));
            Rest rest = host.load(shop, "route.yaml", route).streaming();
            browser.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", 390, "height", 1400, "deviceScaleFactor", 1, "mobile", false));
            try (Proxy api = new Proxy("127.0.0.1", URI.create(rest.url()).getPort())) {
                browser.get("http://127.0.0.1:" + api.port() + "/");
                expect("tbody", "Stopped");
                fitsAPhone("pipelines");
                press(By.linkText("Catalog"), Keys.ENTER);
                expect("tbody", "PostgreSQL");
                fitsAPhone("catalog");
                press(By.linkText("Exceptions"), Keys.ENTER);
                expect("tbody", "Compare rows");
                fitsAPhone("exceptions");
                press(By.linkText("public.customers"), Keys.ENTER);
                expect(".comparison", "Amina··", "empty text", "NULL", "more characters");
                assertThat(browser.findElements(By.tagName("mark")))
                        .extracting(WebElement::getText)
                        .containsExactly("··", "", "horse", "camel");
                fitsAPhone("entity");
                press(By.id("fold-3"), Keys.ENTER);
                expect(".comparison", "Once upon a time. ".repeat(200));

                press(By.id("resume"), Keys.ENTER);
                expect("#toast", "stopped again");
                confirm("skip-once", "Skip once?");
                expect(".heading", "Running");
                press(By.id("verify"), Keys.ENTER);
                expect("#verified", "Equal at");
                target.refuse();
                shop.source.execute("insert into customers values (2)");
                expect(".heading", "Waiting");
                api.freeze();
                expect("#bar", "out of date");
                target.restore();
            } finally {
                browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
            }
        }
    }

    @Test
    void anUnreadErrorIsFoundBehindAHundredNewerNotifications() throws Exception {
        try (Shop shop = new Shop(folder).both("create table t(id int primary key)");
                Host host = new Host()) {
            Rest rest = host.start(shop);
            Pipeline pipeline = Pipelines.of(host.context).running().get(0);
            pipeline.say(Notification.Level.ERROR, null, "Buried", "");
            IntStream.range(0, 120).forEach(i -> pipeline.say(Notification.Level.INFO, null, "Note " + i, ""));
            browser.get(rest.url() + "#/notifications?level=INFO");
            expect(".feed", "Note 119");
            press(By.id("read-all"), Keys.ENTER);
            press(By.id("filter-level"), "A");
            press(By.linkText("1 unread error"), Keys.ENTER);
            expect("li.unread", "Buried");
            assertThat(browser.findElement(By.cssSelector("nav .count")).getText())
                    .isEqualTo("1");
        }
    }

    private static void fitsAPhone(String page) throws IOException {
        save(page + "-390");
        assertThat((List<?>) browser.executeScript("""
                return [...document.querySelectorAll("a, button, select, input, .badge, code")]
                    .filter((one) => one.getBoundingClientRect().right > innerWidth).map((one) => one.outerHTML)""")).as("off the screen").isEmpty();
    }

    private static void confirm(String button, String question) {
        press(By.id(button), Keys.ENTER);
        expect("dialog", question);
        press(By.id("confirm"), Keys.ENTER);
    }

    private static void expect(String selector, String... words) {
        Shop.eventually()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> assertThat(
                                browser.findElement(By.cssSelector(selector)).getText())
                        .contains(words));
    }

    private static void press(By element, CharSequence keys) {
        Shop.eventually()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> browser.findElement(element).sendKeys(keys));
    }

    private static void save(String name) throws IOException {
        Files.write(
                Files.createDirectories(Path.of("target", "screenshots")).resolve(name + ".png"),
                browser.getScreenshotAs(OutputType.BYTES));
    }
}
