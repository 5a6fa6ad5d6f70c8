<tool id="gust_transfer_mouse" name="GUST transfer" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a human model to mouse cohorts</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" image="gust-transfer-mouse"/>
    <version_command>gust-transfer-mouse --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        gust-transfer-mouse
            #for $table in $features
                '$table'
            #end for
            @MODEL@
            #if $kind
                --kind '$kind'
            #end if
            @TRACKING@
            @THREADS@
            --out out
    ]]></command>
    <inputs>
        <param name="features" type="data" format="tabular" multiple="true" label="Feature tables of the mouse cohorts" help="From GUST featurize. They need no labels."/>
        <expand macro="model_or_bundled" bundled="The human one that comes with GUST"/>
        <param argument="--kind" type="select" optional="true" label="Kind of transfer" help="If you choose none: atlas; safe for tables made without one; combined for those of the papers' method.">
            <option value="atlas">Atlas: carry human evidence to orthologues, and leave the forest as it is</option>
            <option value="safe">Safe: rescale only the features that have shifted</option>
            <option value="combined">Combined: prune and shift, as in the mouse paper</option>
            <option value="pruned">Pruned: only prune the trees</option>
            <option value="shifted">Shifted: only move their thresholds</option>
        </param>
        <expand macro="tracking"/>
    </inputs>
    <outputs>
        <expand macro="file" name="model_file" file="model.skops" format="zip" label="model"/>
        <expand macro="table" name="metrics" label="metrics" columns="metric,value"/>
        <expand macro="file" name="distributions" file="distributions.tsv" format="tabular" label="features of both species"/>
        <expand macro="file" name="figure" file="distributions.png" format="png" label="figure"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="features" value="features.tsv" ftype="tabular"/>
            <conditional name="model">
                <param name="source" value="history"/>
                <param name="file" value="model.skops" ftype="zip"/>
            </conditional>
            <expand macro="is_model"/>
            <expand macro="output_has" name="metrics" pattern="\ncalls_changed\t"/>
            <output name="figure" ftype="png">
                <expand macro="is_figure"/>
            </output>
            <assert_stdout>
                <has_text text="Transfer (safe)"/>
            </assert_stdout>
        </test>
        <test expect_num_outputs="4">
            <param name="features" value="paper_features.tsv" ftype="tabular"/>
            <param name="kind" value="shifted"/>
            <expand macro="output_has" name="distributions" pattern="\nlog_omega\t"/>
            <assert_stdout>
                <has_text text="Transfer (shifted)"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Mouse tumours have fewer mutations than human ones, and few mouse drivers are known to train on. This
tool carries a human model to your mouse cohorts without labels. Give the result to *GUST predict*. If
the administrator has configured an MLflow server, it is also registered there as *gust-mouse*.

The kind *atlas* changes nothing in the forest: each gene takes evidence from its human orthologue.
The other kinds adapt the forest, and need a hundred genes with enough mutations to be scored. For a
smaller cohort, use the bundled mouse model. The accuracy of a transferred model is unknown until you evaluate it on labelled genes.

**Outputs**

The *metrics* count the nodes pruned, the thresholds moved and the calls changed. The table and the
figure of *features* show how far each feature differs between the species: a Kolmogorov-Smirnov
distance of 0 means alike, and 1 means no overlap.
    ]]></help>
    <expand macro="citations"/>
</tool>
