package io.bactrian.camel;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Tables that refer to each other in many ways, and statements on them. A server refuses those that are not valid. */
final class RandomSchema {
    private static final int KEYS = 25;

    final List<String> tables = new ArrayList<>();
    final List<String> keyless = new ArrayList<>();
    final List<String> definitions = new ArrayList<>();

    /** With {@code cycles}, a table may refer to itself or to a later one. */
    RandomSchema(Random dice, boolean cycles) {
        int count = 4 + dice.nextInt(3);
        List<String> keys = Stream.generate(() -> pick(dice, "id", "id", "id", "up, id", ""))
                .limit(count)
                .collect(ArrayList::new, List::add, List::addAll);
        keys.set(0, "id");
        List<String> references = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String key = keys.get(i);
            tables.add("r" + i);
            if (key.isEmpty()) {
                keyless.add("r" + i);
            }
            definitions.add("create table r" + i + "(id int not null, up int, code int, n int"
                    + (key.isEmpty() ? "" : ", primary key (" + key + ")") + pick(dice, "", ", unique (code)") + ")");
            int parent = dice.nextInt(cycles ? count : Math.max(1, i));
            if (keys.get(parent).equals("id") && (cycles || i > 0)) {
                references.add("alter table r" + i + " add foreign key (up) references r" + parent + "(id) on delete "
                        + pick(dice, "no action", "cascade", key.contains("up") ? "cascade" : "set null")
                        + " on update " + pick(dice, "no action", "cascade", "cascade"));
            }
        }
        definitions.addAll(references);
    }

    private static String pick(Random dice, String... choices) {
        return choices[dice.nextInt(choices.length)];
    }

    String statement(Random dice) {
        String table = tables.get(dice.nextInt(tables.size()));
        int id = dice.nextInt(KEYS);
        int other = dice.nextInt(KEYS);
        String maybe = dice.nextInt(4) == 0 ? "null" : Integer.toString(dice.nextInt(KEYS));
        return switch (dice.nextInt(12)) {
            case 0 -> "delete from " + table + " where id between " + id + " and " + (id + dice.nextInt(3));
            case 1 -> "update " + table + " set id = " + other + " where id = " + id;
            case 2 -> "update " + table + " set id = id - 1 where id between " + id + " and " + (id + 3);
            case 3 -> "update " + table + " set up = " + maybe + " where id = " + id;
            case 4 -> "update " + table + " set code = " + maybe + " where id = " + id;
            case 5 -> "update " + table + " set n = n + 1 where id > " + id;
            case 6 ->
                "insert into " + table + " values (" + id + ", " + other + ", null, 0), (" + other + ", " + maybe
                        + ", null, 0)";
            default -> "insert into " + table + " values (" + id + ", " + maybe + ", " + other + ", 0)";
        };
    }
}
