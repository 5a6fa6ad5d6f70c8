<tool id="gust_featurize" name="GUST featurize" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>each mutated gene for the model</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" image="gust-featurize"/>
    <version_command>gust-featurize --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        gust-featurize
            --mutations '$mutations'
            --sites '$sites'
            --selection '$selection'
            @CONSERVATION@
            @ATLAS@
            @THREADS@
            --out out/features.tsv
    ]]></command>
    <inputs>
        <expand macro="step_table" table="mutations" tool="annotate"/>
        <expand macro="step_table" table="sites" tool="annotate"/>
        <expand macro="step_table" table="selection" tool="estimate selection"/>
        <expand macro="conservation"/>
        <expand macro="atlas_as_annotated"/>
    </inputs>
    <outputs>
        <expand macro="table" name="features" label="features" columns="@FEATURES_COLUMNS@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="mutations" value="mutations.tsv" ftype="tabular"/>
            <param name="sites" value="sites.tsv" ftype="tabular"/>
            <param name="selection" value="selection.tsv" ftype="tabular"/>
            <param name="conservation" value="rates.tsv" ftype="tabular"/>
            <expand macro="output_has" name="features" pattern="\nONC1\t"/>
            <assert_stdout>
                <has_text text="2 with conservation"/>
            </assert_stdout>
        </test>
        <test expect_num_outputs="1">
            <param name="mutations" value="human_mutations.tsv" ftype="tabular"/>
            <param name="sites" value="human_sites.tsv" ftype="tabular"/>
            <param name="selection" value="human_selection.tsv" ftype="tabular"/>
            <conditional name="atlas">
                <param name="source" value="history"/>
                <param name="file" value="atlas.zip" ftype="zip"/>
            </conditional>
            <expand macro="output_has" name="features" pattern="# atlas_left_out: .*human"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It describes each mutated gene by the numbers that the model reads: how strongly its mutations are
selected, how many truncate the protein, and whether they gather at a hotspot. Oncogenes tend to have
hotspots, and tumour suppressors scattered truncations. It adds what the atlas of other cohorts knows
of the gene.

The three tables must be of one cohort. Next is *GUST predict*. The same output serves to train or
transfer a model.

**Output**

@FEATURES_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
