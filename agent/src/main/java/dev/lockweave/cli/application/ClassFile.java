package dev.lockweave.cli.application;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockweave.bytecode.ClassFiles;
import java.io.IOException;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** One class of an application, read when it is asked for. */
public final class ClassFile {
  static final int MAX_BYTES = 32 << 20;

  interface ByteSource {
    byte[] read() throws IOException;
  }

  /** As {@link Class#getName} gives it. */
  public final String name;

  /** The archive or folder that it is in, such as {@code shop.war!/WEB-INF/lib/core.jar}. */
  public final String origin;

  /** Whether it came in a bundled archive, which may yet be a module of the application's own. */
  public final boolean inLibrary;

  private final ByteSource bytes;

  ClassFile(String name, String origin, boolean inLibrary, ByteSource bytes) {
    this.name = name;
    this.origin = origin;
    this.inLibrary = inLibrary;
    this.bytes = bytes;
  }

  /** Throws an {@link UnreadableArchiveException} if the archive around it is broken. */
  public byte[] bytes() {
    try {
      return bytes.read();
    } catch (IOException e) {
      throw new UnreadableArchiveException(
          origin, name + " cannot be unpacked: " + e.getMessage() + ".");
    }
  }

  /** Throws an {@link IllegalArgumentException} if the bytes are not those of a class. */
  public <T> T read(Function<ClassReader, T> parser) {
    return read((reader, content) -> parser.apply(reader));
  }

  /** As {@link #read(Function)}, with the bytes beside their reader. */
  public <T> T read(BiFunction<ClassReader, byte[], T> parser) {
    byte[] content = bytes();
    try {
      return parser.apply(ClassFiles.reader(content), content);
    } catch (RuntimeException | StackOverflowError malformed) {
      throw new IllegalArgumentException(
          name + " in " + origin + " is not a valid class file", malformed);
    }
  }

  /** Whether an ASCII name is anywhere in the class: a test that costs much less than parsing. */
  public boolean mentions(String name) {
    return new String(bytes(), ISO_8859_1).contains(name);
  }

  public ClassNode tree() {
    return read(
        reader -> {
          ClassNode tree = new ClassNode();
          reader.accept(tree, ClassReader.SKIP_FRAMES);
          return tree;
        });
  }
}
