package io.bactrian.camel.internal.source.mysql;

import static java.util.Objects.requireNonNull;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** MySQL's character sets. The binlog holds a text's bytes, and the snapshot reads bytes too, so that both agree. */
final class Charsets {
    private static final Map<String, Charset> KNOWN = new HashMap<>();

    /** MySQL's latin1 is Windows-1252, with the five bytes that it lacks taken as they are. */
    private static final char[] LATIN1 = new char[256];

    static {
        String names =
                "utf8mb4=UTF-8 utf8mb3=UTF-8 utf8=UTF-8 ascii=US-ASCII latin1=windows-1252 ucs2=UTF-16BE utf16=UTF-16BE utf16le=UTF-16LE"
                        + " utf32=UTF-32BE latin2=ISO-8859-2 greek=ISO-8859-7 hebrew=ISO-8859-8 latin5=ISO-8859-9 latin7=ISO-8859-13 cp1250=windows-1250"
                        + " cp1251=windows-1251 cp1256=windows-1256 cp1257=windows-1257 cp850=IBM850 cp852=IBM852 cp866=IBM866 koi8r=KOI8-R koi8u=KOI8-U"
                        + " macroman=x-MacRoman macce=x-MacCentralEurope tis620=TIS-620 big5=Big5 gb2312=GB2312 gbk=GBK gb18030=GB18030 sjis=Shift_JIS"
                        + " cp932=windows-31j ujis=EUC-JP eucjpms=x-eucJP-Open euckr=x-windows-949";
        Pattern.compile("(\\S+)=(\\S+)")
                .matcher(names)
                .results()
                .filter(pair -> Charset.isSupported(pair.group(2)))
                .forEach(pair -> KNOWN.put(pair.group(1), Charset.forName(pair.group(2))));
        for (int i = 0; i < LATIN1.length; i++) {
            char mapped = new String(new byte[] {(byte) i}, Charset.forName("windows-1252")).charAt(0);
            LATIN1[i] = mapped == 0xFFFD ? (char) i : mapped;
        }
    }

    private Charsets() {}

    static boolean isKnown(String charset) {
        return KNOWN.containsKey(charset);
    }

    /** The text; or the bytes as they are, if they are no text in this character set. */
    static Object decode(byte[] bytes, String charset) {
        if (charset.equals("latin1")) {
            char[] text = new char[bytes.length];
            for (int i = 0; i < text.length; i++) {
                text[i] = LATIN1[bytes[i] & 0xFF];
            }
            return new String(text);
        }
        Charset known = requireNonNull(KNOWN.get(charset));
        String text = new String(bytes, known);
        return text.indexOf(0xFFFD) < 0 || Arrays.equals(text.getBytes(known), bytes) ? text : bytes;
    }
}
