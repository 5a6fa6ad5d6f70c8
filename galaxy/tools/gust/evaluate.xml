<tool id="gust_evaluate" name="GUST evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a model on labelled genes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <version_command>gust-evaluate --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        @READ_COHORTS@
        gust-evaluate
            @LABELLED@
            @MODEL@
            --name '$name'
            @TRACKING@
            @THREADS@
            --out out
    ]]></command>
    <expand macro="cohort_names" elements="tables"/>
    <inputs>
        <expand macro="labelled"/>
        <expand macro="model_or_bundled"/>
        <param argument="--name" type="text" optional="false" label="Name of this set of genes" help="MLflow shows it, so that versions are compared on the same set.">
            <expand macro="plain_text"/>
            <validator type="empty_field"/>
        </param>
        <expand macro="tracking"/>
    </inputs>
    <outputs>
        <expand macro="scores"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="tables" value="features.tsv" ftype="tabular"/>
            <param name="labels" value="labels.tsv" ftype="tabular"/>
            <conditional name="model">
                <param name="source" value="history"/>
                <param name="file" value="model.skops" ftype="zip"/>
            </conditional>
            <param name="name" value="lab set 2"/>
            <expand macro="output_has" name="metrics" pattern="\ndriver_auc\t(0\.[6-9]|1)"/>
            <expand macro="output_has" name="unused_labels" pattern="^line\tgene\tproblem\n"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It scores a model on genes whose roles you know, so that two models can be compared on the same genes.
Use genes and cohorts that the model was not trained on, or the scores will flatter it.

@LABELS_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
