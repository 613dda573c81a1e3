import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Suggests other values, variables and methods in an expression. */
final class ExpressionSuggester {
    private final Suggestions suggestions;
    private final Scope scope;
    /** The source's character literals, other than escapes. */
    private final List<String> characters;

    ExpressionSuggester(Suggestions suggestions, CompilationUnitTree unit) {
        this.suggestions = suggestions;
        scope = suggestions.scope;
        Matcher literals = Pattern.compile("'.'").matcher(unit.toString());
        characters = literals.results().map(MatchResult::group).distinct().toList();
    }

    /** Takes an expression, what it names if anything, and the return type of its method. */
    void suggestFor(TreePath path, Element element, TypeMirror returnType) {
        Tree tree = path.getLeaf();
        Tree parent = path.getParentPath().getLeaf();
        TypeMirror type = suggestions.type(path);
        boolean isCalled = parent instanceof MethodInvocationTree call && call.getMethodSelect() == tree;
        if (isCalled && element instanceof ExecutableElement method) {
            suggestOtherMethods(path, method);
            return;
        }
        // An index into a circular array may need to wrap round.
        if (tree instanceof BinaryTree && type.getKind() == TypeKind.INT && !(parent instanceof BinaryTree)) {
            scope.sizes(type).forEach(size -> suggestions.replace(tree, 0.3, "(" + tree + ") % " + size));
        }
        if (tree instanceof MemberSelectTree select && select.getIdentifier().contentEquals("length")) {
            suggestOtherDimension(suggestions.owner(path, select), select);
        }
        if (tree.getKind() == Tree.Kind.EQUAL_TO || tree.getKind() == Tree.Kind.NOT_EQUAL_TO) {
            suggestOppositeOfOthers(path);
        }
        if (tree instanceof LiteralTree literal) {
            suggestForLiteral(literal, literal.getValue() == null ? typeOfNull(path, returnType) : type, parent);
        }
        boolean isValue = element instanceof VariableElement
                || tree instanceof MethodInvocationTree
                || tree instanceof ArrayAccessTree;
        if (isValue && type.getKind() != TypeKind.VOID && !(parent instanceof ExpressionStatementTree)) {
            suggestOtherVariables(path, type);
            if (!(parent instanceof AssignmentTree assignment && assignment.getVariable() == tree)) {
                suggestOtherValues(tree, type, parent);
            }
        }
    }

    /** Suggests the columns of a grid for its rows, and the reverse. */
    private void suggestOtherDimension(Scope.Value array, MemberSelectTree length) {
        if (array.type() instanceof ArrayType outer && outer.getComponentType().getKind() == TypeKind.ARRAY) {
            suggestions.replace(length, 0.9, array.text() + "[0].length");
        } else if (length.getExpression() instanceof ArrayAccessTree row) {
            suggestions.replace(length, 0.9, row.getExpression() + ".length");
        }
    }

    /** Suggests "kind != WALL" for "kind == OPEN", and the reverse. They differ where there is a third kind. */
    private void suggestOppositeOfOthers(TreePath path) {
        BinaryTree comparison = (BinaryTree) path.getLeaf();
        ExpressionTree constant = comparison.getRightOperand();
        List<String> others = List.of();
        if (constant.getKind() == Tree.Kind.CHAR_LITERAL) {
            others = characters;
        } else if (suggestions.element(new TreePath(path, constant)) instanceof VariableElement field) {
            String owner = constant instanceof MemberSelectTree select ? select.getExpression() + "." : "";
            others = scope.constantsBeside(field).stream().map(name -> owner + name).toList();
        }
        String opposite = comparison.getKind() == Tree.Kind.EQUAL_TO ? " != " : " == ";
        for (String other : others) {
            suggestions.replace(comparison, 0.4, comparison.getLeftOperand() + opposite + other);
        }
    }

    private void suggestOtherMethods(TreePath path, ExecutableElement method) {
        Tree tree = path.getLeaf();
        TypeMirror owner = null;
        if (tree instanceof MemberSelectTree select) {
            owner = suggestions.type(new TreePath(path, select.getExpression()));
        }
        for (String name : scope.methodsLike(owner, method)) {
            suggestions.add(suggestions.end(tree) - method.getSimpleName().length(), suggestions.end(tree), 0.55, name);
        }
    }

    /** Suggests another variable or member of the same type, and one link more or less in "node.next". */
    private void suggestOtherVariables(TreePath path, TypeMirror type) {
        Tree tree = path.getLeaf();
        List<Scope.Value> alike = scope.variables(type);
        double weight = tree instanceof IdentifierTree ? 1.2 / (1.5 + 0.3 * alike.size()) : 0.2;
        suggestions.replaceWithEach(tree, weight, alike);
        Tree member = tree;
        if (tree instanceof MethodInvocationTree call && call.getArguments().isEmpty()) {
            member = call.getMethodSelect();
        }
        if (member instanceof MemberSelectTree select) {
            Scope.Value owner = suggestions.owner(path, select);
            suggestions.replaceWithEach(tree, 0.55, scope.parts(owner, type));
            if (scope.isSame(owner.type(), type)) {
                suggestions.replace(tree, 0.55, owner.text());
            }
        }
        suggestions.replaceWithEach(tree, 0.3, scope.parts(new Scope.Value(tree.toString(), type), type));
    }

    /** For a value that is read, suggests one more, one less, and the members of other variables. */
    private void suggestOtherValues(Tree tree, TypeMirror type, Tree parent) {
        if (type.getKind() == TypeKind.INT) {
            boolean needsParentheses = parent instanceof BinaryTree || parent.getKind() == Tree.Kind.UNARY_MINUS;
            String format = needsParentheses ? "(%s %s 1)" : "%s %s 1";
            suggestions.replace(tree, 0.3, String.format(format, tree, "-"));
            suggestions.replace(tree, 0.3, String.format(format, tree, "+"));
        }
        for (Scope.Value holder : scope.variables()) {
            suggestions.replaceWithEach(tree, 0.05, scope.parts(holder, type));
        }
    }

    /** Suggests a variable in place of a literal, such as "args[0]" for a fixed file name. */
    private void suggestForLiteral(LiteralTree literal, TypeMirror type, Tree parent) {
        boolean isText = literal.getValue() instanceof String;
        if (" ".equals(literal.getValue()) && parent.toString().contains("split(")) {
            suggestions.replace(literal, 0.9, "\"\\\\s+\"");
        }
        if (type == null || isText && !(parent instanceof NewClassTree || parent instanceof VariableTree)) {
            return;
        }
        suggestions.replaceWithEach(literal, literal.getValue() == null ? 0.6 : 0.2, scope.variables(type));
        for (Scope.Value holder : scope.variables()) {
            if (isText && holder.type().toString().equals("java.lang.String[]")) {
                suggestions.replace(literal, 0.6, holder.text() + "[0]");
            }
            suggestions.replaceWithEach(literal, 0.06, scope.parts(holder, type));
        }
    }

    /** The type that a null literal stands for, or null if its context does not tell. */
    private TypeMirror typeOfNull(TreePath path, TypeMirror returnType) {
        TreePath parent = path.getParentPath();
        if (parent.getLeaf() instanceof ReturnTree) {
            return returnType;
        }
        return parent.getLeaf() instanceof BinaryTree ? null : suggestions.type(parent);
    }

    /** Suggests another variable for one that is named several times, as in a line that was pasted and not adapted. */
    void suggestRenaming(Tree tree) {
        String text = tree.toString();
        for (Scope.Value variable : scope.variables()) {
            Matcher uses = Pattern.compile("(?<![\\w.\"])" + Pattern.quote(variable.text()) + "\\b").matcher(text);
            if (uses.results().count() > 1) {
                for (Scope.Value other : scope.variables(variable.type())) {
                    suggestions.replace(tree, 0.5, uses.replaceAll(Matcher.quoteReplacement(other.text())));
                }
            }
        }
    }
}
