package dev.lockweave.bytecode;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** Reads class files of any Java release. */
public final class ClassFiles {

  /** Where the low byte of the major version is. */
  private static final int VERSION_OFFSET = 7;

  /** Some streams claim to have far more than they do. */
  private static final int MAX_FIRST_BUFFER = 1 << 16;

  private ClassFiles() {}

  /** Java 8 has no {@code readAllBytes}. The buffer begins at the size that the stream gives. */
  public static byte[] readAll(InputStream in) throws IOException {
    byte[] bytes = new byte[Math.min(in.available(), MAX_FIRST_BUFFER) + 1];
    int length = 0;
    for (int read; (read = in.read(bytes, length, bytes.length - length)) >= 0; ) {
      length += read;
      if (length == bytes.length) {
        bytes = Arrays.copyOf(bytes, 2 * length + 1024);
      }
    }
    return Arrays.copyOf(bytes, length);
  }

  /** False for a file that is encrypted, for example. */
  public static boolean isClassFile(byte[] file) {
    return file.length >= 10 && file[0] == (byte) 0xca && file[1] == (byte) 0xfe;
  }

  /** ASM refuses releases that are newer than itself, but checks that only in its constructor. */
  public static ClassReader reader(byte[] classFile) {
    if (!isClassFile(classFile)) {
      throw new IllegalArgumentException("not a class file");
    }
    byte version = classFile[VERSION_OFFSET];
    if (Byte.toUnsignedInt(version) <= Opcodes.V25) {
      return new ClassReader(classFile);
    }
    byte[] copy = classFile.clone();
    copy[VERSION_OFFSET] = Opcodes.V25;
    ClassReader reader = new ClassReader(copy);
    copy[VERSION_OFFSET] = version;
    return reader;
  }
}
