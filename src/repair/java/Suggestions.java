import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeMirror;

/** The edits that have been suggested for one source, and what javac knows of that source. */
final class Suggestions {
    /** An edit of this many characters or more is no small fix. */
    private static final int TOO_LONG = 400;

    /** What is in scope at the place that the walk has come to. */
    final Scope scope;
    private final CompilationUnitTree unit;
    private final Trees trees;
    private final StringBuilder lines = new StringBuilder();

    Suggestions(JavacTask task, CompilationUnitTree unit) {
        this.unit = unit;
        trees = Trees.instance(task);
        scope = new Scope(task);
    }

    /** A line "suggestion START END WEIGHT TEXT" for each edit. The weight is written in thousandths. */
    String lines() {
        return lines.toString();
    }

    Element element(TreePath path) {
        return trees.getElement(path);
    }

    TypeMirror type(TreePath path) {
        return path == null ? null : trees.getTypeMirror(path);
    }

    /** The value before the dot of a selection that lies within path. */
    Scope.Value owner(TreePath path, MemberSelectTree select) {
        return new Scope.Value(select.getExpression().toString(), type(TreePath.getPath(path, select.getExpression())));
    }

    long start(Tree tree) {
        return trees.getSourcePositions().getStartPosition(unit, tree);
    }

    long end(Tree tree) {
        return trees.getSourcePositions().getEndPosition(unit, tree);
    }

    void replaceWithEach(Tree tree, double weight, List<Scope.Value> values) {
        values.forEach(value -> replace(tree, weight, value.text()));
    }

    void replace(Tree tree, double weight, String text) {
        add(start(tree), end(tree), weight, text);
    }

    void add(long start, long end, double weight, String text) {
        if (text.length() < TOO_LONG && text.indexOf('\n') < 0) {
            lines.append("suggestion ").append(start).append(' ').append(end).append(' ')
                    .append(Math.round(weight * 1000)).append(' ').append(text).append('\n');
        }
    }
}
